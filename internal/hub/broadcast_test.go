package hub_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestAMarkFetchesOnlyTheSecondsAroundIt(t *testing.T) {
	s := newShow(t)
	file := unread(t, mediatest.FFmpeg(t, "long.mp4", "-f", "lavfi", "-i", "color=gray:160x90:r=15,noise=alls=100:allf=t",
		"-t", "120", "-c:v", "libx264", "-preset", "ultrafast", "-qp", "20", "-g", "15"))
	file.Start = time.Now().Add(-3 * time.Minute).Truncate(time.Second)
	air, phone := hubtest.NewAir(t, s.event), hubtest.NewPhone(t)
	phone.Status.LinkSpeed = 72
	phone.Connect(air.Event)

	s.Send(http.MethodPost, s.path+"/marks", hubtest.Fields{"at": file.Start.Add(70 * time.Second)}).Expect(http.StatusCreated)
	phone.Publish(file) // after the mark
	var angle offer
	hubtest.Eventually(t, "the angle is ready", func() bool {
		if angles := s.desk().Marks[0].Angles; len(angles) > 0 {
			angle = angles[0]
		}
		return angle.Arrival.State == "ready"
	})
	crossed := air.Up.Load()
	t.Logf("%d of %d bytes crossed the air for 12 of 120 seconds", crossed, file.Size)
	if angle.In != 62 || angle.Out != 74 || crossed > file.Size/5 {
		t.Errorf("the angle is %+v", angle)
	}
	if other := s.desk().Best[0].Arrival; other.State != "phone" || other.Basis != "measured" || other.Bytes > file.Size/7 || other.Bytes < file.Size/14 {
		t.Errorf("its first 15 seconds are %+v", other)
	}

	// What was fetched can be trimmed and played without the phone.
	phone.HangUp()
	hubtest.Eventually(t, "the rest is away", func() bool { return s.desk().Best[0].Arrival.State == "away" })
	s.cue(angle.Item, 0, 5)
	trimmed := s.cue(angle.Item, 66, 69)
	if aired := s.air(); aired.ID != trimmed.ID {
		t.Errorf("%+v went on air", aired)
	}
	excerpt := s.Get(s.path + "/excerpt?in=66&out=69&item=" + angle.Item).Expect(http.StatusOK)
	if length := factsOf(t, excerpt.Body).Duration; length.Round(100*time.Millisecond) != 3*time.Second {
		t.Errorf("the excerpt lasts %v", length)
	}
	if it := s.Find(s.event, file.Name); it.Replication != 1 || it.OnServer() {
		t.Errorf("the whole original was wanted: %+v", it)
	}
}

func TestASlowPhoneKeepsNoOtherCueFromBeingTrimmed(t *testing.T) {
	s := newShow(t)
	slow, release := heldBack(t, mediatest.Clip{Name: "slow.mp4"}.Write(t))
	defer release()
	hubtest.NewPhone(t).Connect(s.event).Publish(slow)
	quick := s.Upload(s.event, "file", mediatest.Clip{Name: "quick.mp4"}.Write(t)).Expect(http.StatusCreated).Item()
	s.cue(s.Find(s.event, slow.Name).ID, 0, 2)
	s.cue(quick.ID, 0, 2)
	var queue []offer
	hubtest.Eventually(t, "the upload is trimmed", func() bool { queue = s.desk().Queue; return queue[1].Arrival.State == "ready" })
	if a := queue[0].Arrival; a.State != "phone" || a.Basis != "guess" || a.Bytes != slow.Size {
		t.Errorf("the slow one is %+v", a)
	}
}

func TestWhatIsWithdrawnLeavesTheWallForGood(t *testing.T) {
	s := newShow(t)
	for name, withdraw := range map[string]func(*media.Item, *media.Guest){
		"deleted":   func(it *media.Item, _ *media.Guest) { it.Delete() },
		"hidden":    func(it *media.Item, _ *media.Guest) { it.Review = media.Hidden },
		"private":   func(it *media.Item, _ *media.Guest) { it.Visibility = media.Private },
		"named":     func(it *media.Item, _ *media.Guest) { it.Visibility = media.VisibleToNamed },
		"opted out": func(_ *media.Item, g *media.Guest) { g.OffWall = true },
		"blocked":   func(_ *media.Item, g *media.Guest) { g.Role = media.Blocked },
	} {
		it := s.photo(s.Join(s.event, name), "secret.jpg")
		s.cue(it.ID, 0, 60)
		s.cue(it.ID, 0, 60)
		s.air()
		before := s.wall("")
		s.alter(it.ID, withdraw)
		if w, d := s.wall(before.Tag), s.desk(); before.OnAir.ID == "" || w.OnAir.ID+w.Next.ID != "" || strings.Contains(fmt.Sprint(d), it.ID) {
			t.Errorf("%s: the wall has %+v and the desk %+v", name, w, d)
		}
		s.Send(http.MethodPost, s.path+"/cues", hubtest.Fields{"item": it.ID}).Problem(http.StatusNotFound)
		s.Get(s.path + "/excerpt?item=" + it.ID).Problem(http.StatusNotFound)
		if log := s.airLog(); !strings.HasSuffix(log, it.ID+",,"+name+",0,60,,withdrawn,false\n") {
			t.Errorf("%s: the log is\n%s", name, log)
		}
		if name != "deleted" {
			s.alter(it.ID, func(it *media.Item, g *media.Guest) {
				it.Review, it.Visibility, g.OffWall, g.Role = "", media.VisibleToEvent, false, ""
			})
			if queue := s.desk().Queue; len(queue) > 0 {
				t.Errorf("%s: %+v came back without approval", name, queue)
			}
		}
	}
}

func TestTheQueueAndABlackoutOutlastARestart(t *testing.T) {
	s := newShow(t)
	guest, cues := s.Join(s.event, "=1+1"), map[string]string{}
	for _, name := range []string{"a", "b", "c", "d"} {
		cues[name] = "/cues/" + s.cue(s.photo(guest, name+".jpg").ID, 0, 30).ID
	}
	s.do(http.MethodPatch, cues["d"], hubtest.Fields{"position": 0})
	s.do(http.MethodPatch, cues["a"], hubtest.Fields{"position": 99})
	s.do(http.MethodDelete, cues["b"], nil)
	s.Send(http.MethodPut, s.path+cues["a"]+"/begin", nil).Problem(http.StatusConflict, "turn")
	s.Send(http.MethodPut, s.path+cues["a"]+"/played", hubtest.Fields{"played": 1}).Problem(http.StatusConflict)
	s.air()
	s.do(http.MethodPut, "/wall/blackout", hubtest.Fields{"on": true})
	s.stop()

	s.Client, _ = hubtest.Start(t, hub.Config{Data: s.data})
	if d := s.desk(); namesOf(d.Queue) != "c.jpg a.jpg" || !d.Blackout {
		t.Fatalf("the desk is %+v", d)
	}
	s.Send(http.MethodPut, s.path+cues["c"]+"/begin", nil).Problem(http.StatusConflict)
	s.do(http.MethodPut, cues["d"]+"/played", hubtest.Fields{"played": 1.5})
	s.do(http.MethodPut, "/wall/blackout", hubtest.Fields{"on": false})
	s.air()
	s.do(http.MethodPut, cues["c"]+"/played", hubtest.Fields{"played": 30, "outcome": "finished"})
	want := `^began,item,name,guest,in,out,played,outcome,auto
.*\+0[12]:00,\w+,d.jpg,'=1\+1,0,30,1.5,blackout,false
.*,c.jpg,'=1\+1,0,30,30,finished,false
$`
	if log := s.airLog(); !regexp.MustCompile(want).MatchString(log) {
		t.Errorf("the log is\n%s", log)
	}

	guest.Hub = s.Hub
	guest.Do(http.MethodDelete, s.path+"/me", nil).Expect(http.StatusNoContent)
	if log := s.airLog(); strings.Count(log, "\n") != 1 || len(s.desk().Queue) > 0 {
		t.Errorf("after its guest erased everything, the log is\n%s", log)
	}
}

func TestAWallChoosesOnlyWhenTheOrganiserSays(t *testing.T) {
	s := newShow(t)
	guest := s.Join(s.event, "Row F")
	s.photo(guest, "open.jpg")
	s.alter(s.photo(guest, "pending.jpg").ID, func(it *media.Item, _ *media.Guest) { it.Review = media.Pending })
	if w := s.wall(s.wall("").Tag); w.Next.ID != "" || len(s.desk().Queue) > 0 {
		t.Fatalf("after a heartbeat the wall has %+v", w)
	}
	s.Send(http.MethodPatch, s.path, hubtest.Fields{"auto_wall": true}).Expect(http.StatusOK)
	if chosen := s.air(); chosen.Name != "open.jpg" || !chosen.Auto {
		t.Errorf("the wall chose %+v", chosen)
	}
	if w := s.wall(s.wall("").Tag); w.Next.ID != "" {
		t.Errorf("the wall went on to %+v", w.Next)
	}
	s.Send(http.MethodPatch, s.path, hubtest.Fields{"auto_wall": false}).Expect(http.StatusOK)
	if w := s.wall(""); w.OnAir.ID != "" {
		t.Errorf("%+v stayed on air", w.OnAir)
	}
}

func TestOnlyABroadcasterOfTheEventWorksItsShow(t *testing.T) {
	s := newShow(t)
	guest, broadcaster, other := s.Join(s.event, "Row F"), s.Join(s.event, "guest-1"), s.CreateEvent(nil)
	it := s.photo(broadcaster, "a.jpg")
	s.alter(it.ID, func(_ *media.Item, g *media.Guest) { g.Role = media.Broadcaster })
	cue, outsider := "/cues/"+s.cue(it.ID, 0, 0).ID, s.Join(other, "guest-2")
	foreign := outsider.Upload(other, "file", mediatest.Photo{}.Write(t)).Expect(http.StatusCreated).Item()
	s.air()
	for _, tt := range []struct {
		method, path string
		body         hubtest.Fields
		want         int
	}{
		{"GET", "/desk", nil, 200},
		{"GET", "/desk?last=-1", nil, 400},
		{"GET", "/wall", nil, 200},
		{"GET", "/excerpt?item=" + it.ID, nil, 200},
		{"GET", "/excerpt?in=soon&item=" + it.ID, nil, 400},
		{"GET", "/airlog", nil, 200},
		{"GET", "/airlog.csv", nil, 200},
		{"POST", "/marks", hubtest.Fields{}, 201},
		{"POST", "/marks", hubtest.Fields{"at": time.Now().Add(time.Hour)}, 400},
		{"DELETE", "/marks/none", nil, 204},
		{"PUT", "/call", hubtest.Fields{"text": "The goal"}, 204},
		{"PUT", "/call", hubtest.Fields{"text": strings.Repeat("a", 141)}, 400},
		{"DELETE", "/call", nil, 204},
		{"POST", "/cues", hubtest.Fields{"item": it.ID}, 201},
		{"POST", "/cues", hubtest.Fields{"item": it.ID, "out": 61}, 400},
		{"POST", "/cues", hubtest.Fields{"item": foreign.ID}, 404},
		{"PUT", cue + "/begin", nil, 204},
		{"PATCH", cue, hubtest.Fields{"position": 0}, 404},
		{"PUT", cue + "/played", hubtest.Fields{"played": -1}, 400},
		{"PUT", cue + "/played", hubtest.Fields{"played": 1, "outcome": "withdrawn"}, 400},
		{"DELETE", cue, nil, 204},
		{"PUT", "/wall/blackout", hubtest.Fields{"on": true}, 204},
		{"POST", "/wall/invitations", nil, 201},
	} {
		var got [4]int
		for i, role := range []hubtest.Client{{T: t, Hub: s.Hub}, outsider, guest, broadcaster} {
			got[i] = role.Send(tt.method, s.path+tt.path, tt.body).Status
		}
		if want := [4]int{401, 404, 403, tt.want}; got != want {
			t.Errorf("%s %s: stranger, outsider, guest and broadcaster got %v, want %v", tt.method, tt.path, got, want)
		}
	}
	s.Do(http.MethodDelete, "/api/v1/events/"+other.ID+cue, nil).Problem(http.StatusNotFound)
}
