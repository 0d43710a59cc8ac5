package phoneagent

import (
	"context"
	"sync"
	"time"

	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/relay"
	"hyraxtube/phoneagent/termux"
)

// sense records the phone's sensors, where it can, until the agreed hours are over.
func (a *agent) sense(ctx context.Context) {
	sensing, stop := context.WithCancel(ctx)
	var recording sync.WaitGroup
	if termux.Available() && !a.hoursOver() {
		recording.Go(func() {
			err := relay.Share(sensing, a.State, a.logs, func(ctx context.Context, store termux.Store) {
				(&termux.Recorder{Store: store, Log: a.console.Logger()}).Run(ctx)
			})
			if err != nil {
				a.console.Say("Cannot record the sensors: %v", err)
			}
		})
	}
	// A timer would not count the time that the phone spends asleep.
	for !a.hoursOver() && ctx.Err() == nil {
		pause(ctx, 5*time.Second)
	}
	stop()
	recording.Wait()
	if ctx.Err() == nil {
		a.console.Say("The agreed hours are over: no new files are shared and no sensors recorded.")
		a.console.Say("What is shared stays available. For longer, join again with --hours.")
	}
}

func (a *agent) hoursOver() bool { return a.ledger.Membership().Rules.Ended(time.Now()) }

// gauge keeps the battery and Wi-Fi readings current. The owner's terms need
// them for as long as the agent runs, though the log does not.
func (a *agent) gauge(ctx context.Context) {
	if termux.Available() {
		a.gauges().Watch(ctx)
		return
	}
	for pause(ctx, termux.WatchEvery) {
		a.fitness.ReadSupply()
	}
}

// glance takes those readings now.
func (a *agent) glance(ctx context.Context) {
	if termux.Available() {
		a.gauges().Glance(ctx)
	} else {
		a.fitness.ReadSupply()
	}
}

// gauges drops the log's errors: a full disk is reported when a sample meets it.
func (a *agent) gauges() *termux.Recorder {
	return &termux.Recorder{
		Log: a.console.Logger(),
		OnBattery: func(b logstore.Battery) {
			if a.fitness.SetBattery(b); !a.hoursOver() {
				_ = a.logs.AddBattery(time.Now(), b)
			}
		},
		OnWiFi: func(w termux.WiFi) {
			if a.fitness.SetWiFi(w); !a.hoursOver() {
				_ = a.logs.AddWiFi(time.Now(), w.WiFi)
			}
		},
	}
}
