package hub_test

import (
	"fmt"
	"net/http"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
)

func TestStacks(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	event := organiser.CreateEvent(nil)
	ana, ben := organiser.Join(event, "Ana"), organiser.Join(event, "Ben")
	for i := range 3 {
		ana.Upload(event, "file", snap(t, fmt.Sprint("burst", i, ".jpg"), viewOf(1, 3*i), i)).Expect(201)
	}
	ana.Upload(event, "file", snap(t, "other.jpg", viewOf(2, 0), 5)).Expect(201)
	bens := ben.Upload(event, "file", snap(t, "bens.jpg", viewOf(1, 0), 6)).Expect(201).Item()
	hubtest.Eventually(t, "all have a look", func() bool { return len(likenessOf(ben.Get(bens.Path()+"/similar")).Items) == 4 })
	hubtest.Eventually(t, "all are rated", func() bool { return ben.Search(event, "min_quality=0").Total == 5 })
	burst := ben.Search(event, "sort=quality&stack_of="+ben.Find(event, "burst1.jpg").ID).Items
	if plain := ben.Search(event, ""); len(burst) != 3 || len(plain.Items) != 5 {
		t.Fatalf("the stack has %v, and a plain search %s", burst, plain.Names())
	}

	expect := func(query string, total int, want string) {
		t.Helper()
		var page struct {
			Items []struct {
				Name   string
				Behind []string
			}
			Total int
		}
		ben.Get(event.Items() + "?stack=true&" + query).Expect(200).Decode(&page)
		if got := fmt.Sprint(page.Items); got != want || page.Total != total {
			t.Errorf("%s: %s of %d, want %s of %d", query, got, page.Total, want, total)
		}
	}
	expect("", 5, fmt.Sprintf("[{bens.jpg []} {other.jpg []} {%s [%s %s]}]", burst[0].Name, burst[1].ID, burst[2].ID))
	expect("id="+burst[1].ID+","+burst[2].ID, 2, fmt.Sprintf("[{%s [%s]}]", burst[1].Name, burst[2].ID))
	ana.Send(http.MethodPatch, burst[0].Path(), hubtest.Fields{"visibility": "private"}).Expect(200)
	expect("stack_of="+burst[0].ID, 0, "[]")
	ben.Get(bens.Path() + "/similar").Expect(200) // which waits for the stacks to follow
	expect("guest=Ana", 3, fmt.Sprintf("[{other.jpg []} {%s [%s]}]", burst[1].Name, burst[2].ID))
}
