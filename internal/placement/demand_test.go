package placement

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestDemand(t *testing.T) {
	for name, c := range map[string]struct {
		before int
		heat   Heat
		want   int
	}{
		"nobody":                      {0, 0, 1},
		"one viewer":                  {0, 1, 1},
		"two":                         {1, 2, 2},
		"seven":                       {2, 7, 2},
		"eight, who came over a time": {2, 7.8, 3},
		"a whole stand at once":       {1, 5000, 4},
		"cooling":                     {2, 0.5, 2},
		"cold":                        {2, 0.49, 1},
		"one step down":               {4, 7, 3},
		"all the way down":            {4, 0.1, 1},
	} {
		if got := Demand(c.before, c.heat); got != c.want {
			t.Errorf("%s: %d copies, want %d", name, got, c.want)
		}
	}
}

func TestDemandIsSteadyAndFollowsHeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, heat := rapid.IntRange(0, MaxDemand).Draw(t, "before"), Heat(rapid.Float64Range(0, 64).Draw(t, "heat"))
		demand := Demand(before, heat)
		if again := Demand(demand, heat); again != demand {
			t.Fatalf("the same heat took it from %d to %d", demand, again)
		}
		if more := Demand(before, heat+1); more < demand {
			t.Fatalf("a viewer took it from %d to %d", demand, more)
		}
		later := heat.After(time.Duration(rapid.Int64Range(-1e12, 1e13).Draw(t, "elapsed")), time.Minute)
		if cooled := Demand(demand, later); cooled > demand {
			t.Fatalf("time alone took it from %d to %d", demand, cooled)
		}
		if demand > max(before, 1) && Demand(demand, heat.After(time.Minute, time.Minute)) != demand {
			t.Fatal("a step was lost within a half-life of being gained")
		}
	})
}
