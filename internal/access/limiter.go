package access

import (
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limiter is a token bucket for each key. A rate of 0 allows everything.
type limiter[K comparable] struct {
	rate  rate.Limit
	burst int

	mu      sync.Mutex // guards buckets and swept
	buckets map[K]*rate.Limiter
	swept   time.Time
}

func newLimiter[K comparable](perSecond, burst float64) *limiter[K] {
	return &limiter[K]{rate: rate.Limit(perSecond), burst: max(1, int(burst)), buckets: map[K]*rate.Limiter{}}
}

func (l *limiter[K]) allow(key K) bool {
	if l.rate == 0 {
		return true
	}
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		for k, bucket := range l.buckets {
			if bucket.TokensAt(now) >= float64(l.burst) {
				delete(l.buckets, k) // a full bucket is the same as none
			}
		}
	}
	bucket := l.buckets[key]
	if bucket == nil {
		bucket = rate.NewLimiter(l.rate, l.burst)
		l.buckets[key] = bucket
	}
	return bucket.AllowN(now, 1)
}

// Failures counts wrong join codes by the address that sent them. A whole
// venue may share an address, so it is only ever asked about a wrong code.
type Failures struct{ limiter *limiter[netip.Addr] }

// NewFailures tolerates twenty wrong codes at once, and then one a second.
func NewFailures() Failures { return Failures{newLimiter[netip.Addr](1, 20)} }

// Tolerate counts a failure, and reports whether it is within the limit.
func (f Failures) Tolerate(from netip.Addr) bool { return f.limiter.allow(from) }
