package phoneagent

import (
	"context"
	"sync"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/internal/watch"
	"hyraxtube/phoneagent/termux"
)

// sense records the phone's sensors, where it can, until the agreed hours are over.
func (a *agent) sense(ctx context.Context) {
	ended := func() bool { return a.ledger.Membership().Rules.Ended(time.Now()) }
	sensing, stop := context.WithCancel(ctx)
	var recording sync.WaitGroup
	if termux.Available() && !ended() {
		recorder := termux.Recorder{Store: a.logs, Log: a.console.Logger(), OnBattery: a.fitness.setBattery, OnWiFi: a.fitness.setWiFi}
		recording.Go(func() { recorder.Run(sensing) })
	}
	// A timer would not count the time that the phone spends asleep.
	for !ended() && ctx.Err() == nil {
		pause(ctx, 5*time.Second)
	}
	stop()
	recording.Wait()
	if ctx.Err() == nil {
		a.fitness.set(func(s *phonelink.Status) { *s = phonelink.Status{} })
		a.console.Say("The agreed hours are over: no new files are shared and no sensors recorded.")
		a.console.Say("What is shared stays available. For longer, join again with --hours.")
	}
}

// fitness is the phone's status as the hub should know it. It follows the
// readings only when they have moved enough to be worth the airtime.
type fitness struct{ watch.Value[phonelink.Status] }

func (f *fitness) setBattery(b logstore.Battery) {
	f.set(func(s *phonelink.Status) { s.Battery, s.Charging = b.Percent, b.Charging })
}

func (f *fitness) setWiFi(w logstore.WiFi) {
	f.set(func(s *phonelink.Status) { s.AccessPoint, s.Signal, s.LinkSpeed = w.BSSID, w.RSSI, w.LinkSpeed })
}

func (f *fitness) set(edit func(*phonelink.Status)) {
	f.Update(func(told phonelink.Status) phonelink.Status {
		status := told
		if edit(&status); matters(told, status) {
			return status
		}
		return told
	})
}

// matters reports whether the hub might choose differently for knowing a new status.
func matters(old, now phonelink.Status) bool {
	const batteryStep, signalStep = 5, 10
	apart := func(a, b, step int) bool { return a != b && (a == 0 || b == 0 || max(a-b, b-a) >= step) }
	return old.Charging != now.Charging || old.AccessPoint != now.AccessPoint ||
		apart(old.Battery, now.Battery, batteryStep) || old.Battery != now.Battery && now.Battery <= phonelink.LowBattery ||
		apart(old.Signal, now.Signal, signalStep) ||
		apart(old.LinkSpeed, now.LinkSpeed, min(old.LinkSpeed, now.LinkSpeed)) // doubled or halved
}
