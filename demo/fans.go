package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hyraxtube/demo/footage"
)

// parties are the fans who sit together. The smallest is too small to be shown.
var parties = []struct {
	footage.Seat
	team footage.Team
	size int
}{
	{footage.Seat{Stand: footage.North, Row: 'H', Along: 35}, footage.Reds, 5},
	{footage.Seat{Stand: footage.North, Row: 'H', Along: -30}, footage.Reds, 11},
	{footage.Seat{Stand: footage.West, Row: 'H', Along: 25}, footage.Reds, 6},
	{footage.Seat{Stand: footage.South, Row: 'H', Along: 40}, footage.Blues, 6},
	{footage.Seat{Stand: footage.South, Row: 'H', Along: -35}, footage.Blues, 5},
	{footage.Seat{Stand: footage.East, Row: 'H', Along: -28}, footage.Blues, 2},
}

// admitFans runs an agent for each of those who fill the crowd maps. A check needs only one party.
func (d *demo) admitFans(ctx context.Context, kickOff time.Time) error {
	n := 0
	for _, party := range parties {
		fan := footage.Fan{Seat: party.Seat, Arrived: kickOff}
		for _, s := range script {
			if s.kind == footage.Goal && s.attack == party.team {
				fan.Cheers = append(fan.Cheers, kickOff.Add(s.minute*time.Minute+10*time.Second))
			}
		}
		for range party.size {
			n++
			name := fmt.Sprint("Fan ", n)
			if err := d.makeFolders(name); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(d.dir, name, "sensors", "match.csv"), fan.Log(uint64(n), kickOff.Add(matchSoFar)), 0o600); err != nil {
				return err
			}
			if err := d.startAgent(ctx, name); err != nil {
				return err
			}
		}
		if d.check {
			break
		}
	}
	return nil
}
