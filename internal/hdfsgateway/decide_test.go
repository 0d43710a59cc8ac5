package hdfsgateway

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// with returns a situation with one change.
func (s situation) with(change func(*situation)) situation {
	change(&s)
	return s
}

var (
	onPhone = situation{exists: true, phoneOnly: true, sound: true, replication: 1, policy: hotByName, isItem: true, open: true}
	asked   = onPhone.with(func(s *situation) { s.replication = 3 })
	copied  = asked.with(func(s *situation) { s.servers = 1 })
	stored  = situation{exists: true, sound: true, replication: 2, servers: 2, policy: hotByDefault, isItem: true, open: true, onServer: true}
)

func TestWhatBecomesOfAFile(t *testing.T) {
	for name, c := range map[string]struct {
		situation
		held      step
		unsettled bool
		parting   step
	}{
		"none":                      {situation{isItem: true, open: true}, publish, false, leave},
		"on the phone":              {onPhone, attach, false, remove},
		"truncated":                 {onPhone.with(func(s *situation) { s.sound = false }), publish, false, remove},
		"invalidated":               {onPhone.with(func(s *situation) { s.spurned = true }), publish, false, remove},
		"being copied":              {asked, attach, true, removeAsk},
		"copied":                    {copied, adopt, false, adopt},
		"half adopted":              {asked.with(func(s *situation) { s.onServer = true }), attach, true, leave},
		"a log that was copied":     {copied.with(func(s *situation) { s.isItem = false }), attach, false, remove},
		"a log that has grown":      {onPhone.with(func(s *situation) { s.isItem, s.sound = false, false }), publish, false, remove},
		"the hub's copy":            {stored, attach, false, leave},
		"being evicted":             {stored.with(func(s *situation) { s.onServer = false }), leave, true, leave},
		"short of a server":         {stored.with(func(s *situation) { s.servers = 1 }), leave, true, leave},
		"under another policy":      {stored.with(func(s *situation) { s.policy = otherPolicy }), leave, false, leave},
		"the phone's one is excess": {stored.with(func(s *situation) { s.spurned = true }), leave, false, leave},
		"adopted at two replicas":   {stored.with(func(s *situation) { s.servers, s.policy = 1, hotByName }), attach, false, leave},
	} {
		if held, unsettled := whileHeld(c.situation); held != c.held || unsettled != c.unsettled {
			t.Errorf("%s, while held: step %d, unsettled %t", name, held, unsettled)
		}
		if parting := onParting(c.situation); parting != c.parting {
			t.Errorf("%s, on parting: step %d", name, parting)
		}
	}
}

func TestNoServerCopyIsEverTakenAwayAndNoneInvented(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
		s := situation{
			exists: true, isItem: true, phoneOnly: flag("phoneOnly"), sound: flag("sound"), spurned: flag("spurned"),
			open: flag("open"), onServer: flag("onServer"), policy: policy(rapid.IntRange(0, 2).Draw(t, "policy")),
			replication: rapid.IntRange(1, 3).Draw(t, "replication"), servers: rapid.IntRange(0, 2).Draw(t, "servers"),
		}
		held, _ := whileHeld(s)
		for _, next := range []step{held, onParting(s)} {
			if !s.phoneOnly && next != leave && next != attach || next == adopt && (s.servers == 0 || !s.sound) {
				t.Fatalf("step %d", next)
			}
		}
		if next := onParting(s); !s.open && !s.onServer && (next == adopt || next == removeAsk) {
			t.Fatalf("an item that was closed gets a server copy by step %d", next)
		}
	})
}

func TestOnlyAnItemThatAllMayHaveIsOpen(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		change func(*media.Item, *media.Event)
		want   bool
	}{
		"plain":        {func(*media.Item, *media.Event) {}, true},
		"approved":     {func(it *media.Item, _ *media.Event) { it.Review = media.Approved }, true},
		"revealed":     {func(_ *media.Item, e *media.Event) { e.UploadOnly, e.Reveal = true, now }, true},
		"private":      {func(it *media.Item, _ *media.Event) { it.Visibility = media.Private }, false},
		"for a few":    {func(it *media.Item, _ *media.Event) { it.Visibility = media.VisibleToNamed }, false},
		"unreviewed":   {func(it *media.Item, _ *media.Event) { it.Review = media.Pending }, false},
		"hidden":       {func(it *media.Item, _ *media.Event) { it.Review = media.Hidden }, false},
		"place hidden": {func(it *media.Item, _ *media.Event) { it.PlaceHidden = true }, false},
		"deleted":      {func(it *media.Item, _ *media.Event) { it.Delete() }, false},
		"sealed":       {func(_ *media.Item, e *media.Event) { e.UploadOnly = true }, false},
	} {
		it, e := media.Item{State: media.Live, Audience: media.Audience{Visibility: media.VisibleToEvent}}, media.Event{}
		if c.change(&it, &e); isOpen(it, e, now) != c.want {
			t.Errorf("%s: open is %t", name, !c.want)
		}
	}
}
