package termux

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"hyraxtube/internal/sensorlog/logstore"
)

const (
	// hiddenBSSID is what Android shows to an app that may not know the location.
	hiddenBSSID          = "02:00:00:00:00:00"
	notConnected refusal = "No current connection"
)

// readFix asks for one fix at a time. The command's "updates" mode reports only
// moves of 50 m, and so nothing about a guest in a seat.
func (r *Recorder) readFix(ctx context.Context) error {
	var fix struct {
		Latitude  *float64 `json:"latitude"`
		Longitude *float64 `json:"longitude"`
		Accuracy  float64  `json:"accuracy"`
		ElapsedMs int64    `json:"elapsedMs"`
	}
	err := r.ask(ctx, &fix, locationCommand, "-p", "gps", "-r", "once")
	if err != nil && !denied(err) { // GPS fails under a roof
		err = r.ask(ctx, &fix, locationCommand, "-p", "network", "-r", "once")
	}
	if err != nil {
		return err
	}
	if fix.Latitude == nil || fix.Longitude == nil {
		return fmt.Errorf("%s: %w", locationCommand, errEnded)
	}
	taken := time.Now().Add(-time.Duration(fix.ElapsedMs) * time.Millisecond)
	return r.Store.AddFix(taken, *fix.Latitude, *fix.Longitude, fix.Accuracy)
}

func (r *Recorder) readBattery(ctx context.Context) error {
	var status struct {
		Percentage *int   `json:"percentage"`
		Plugged    string `json:"plugged"`
	}
	if err := r.ask(ctx, &status, batteryCommand); err != nil {
		return err
	}
	if status.Percentage == nil {
		return fmt.Errorf("%s: %w", batteryCommand, errEnded)
	}
	battery := logstore.Battery{
		Percent:  *status.Percentage,
		Charging: strings.HasPrefix(status.Plugged, "PLUGGED_") && status.Plugged != "PLUGGED_-1", // unknown
	}
	r.OnBattery(battery)
	return nil
}

// WiFi is a reading of the Wi-Fi connection. It is zero if there is none.
type WiFi struct {
	logstore.WiFi
	Connected bool
	Address   netip.Addr // the phone's on it, by IPv4
}

func (r *Recorder) readWiFi(ctx context.Context) error {
	var link struct {
		BSSID string `json:"bssid"`
		RSSI  int    `json:"rssi"`
		Speed int    `json:"link_speed_mbps"`
		IP    string `json:"ip"`
		State string `json:"supplicant_state"`
	}
	err := r.ask(ctx, &link, wifiCommand)
	if err != nil && !errors.Is(err, notConnected) {
		return err
	}
	var wifi WiFi
	if link.State == "COMPLETED" || link.State == "" && (link.BSSID != "" || link.RSSI != 0) {
		wifi = WiFi{WiFi: logstore.WiFi{RSSI: link.RSSI, LinkSpeed: max(link.Speed, 0)}, Connected: true}
		if link.BSSID != hiddenBSSID {
			wifi.BSSID = link.BSSID
		}
		if address, _ := netip.ParseAddr(link.IP); !address.IsUnspecified() {
			wifi.Address = address
		}
	}
	r.OnWiFi(wifi)
	return nil
}
