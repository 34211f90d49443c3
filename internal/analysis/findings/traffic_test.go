package findings_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"tokscope/internal/model/doc"
	"tokscope/internal/model/record"
)

const trafficRequests = 200

// A traffic is a simulated server. Each user holds chats that grow turn by turn. A token's time grows with depth and
// with the streams that share its step, and a prompt that is being read holds up the other streams.
type traffic struct {
	users    int     // and slots
	newChat  float64 // the chance that a turn begins one
	drafts   bool
	missed   float64 // the share of turns that miss the cache
	restarts bool    // halfway through
	// decode and prefill scale the speeds, at a share of the requests done and a time. Either may be nil.
	decode, prefill func(done, seconds float64) float64
}

// A stream is one user's state.
type stream struct {
	id                       int
	busy                     bool
	start, idleUntil         float64
	depth, cached, reply     float64
	toRead, made, steps      float64
	prefillS, peak, noise    float64
	acceptance               float64
	reportedAt, reportedMade float64
}

type server struct {
	traffic
	*log
	rng                  *rand.Rand
	streams              []stream
	now, stepS, doubling float64
	started, finished    int
}

func (tr traffic) simulate(rng *rand.Rand) *log {
	s := &server{traffic: tr, log: newLog(), rng: rng, streams: make([]stream, tr.users)}
	s.stepS, s.doubling = 0.015+0.02*rng.Float64(), 20_000+100_000*rng.Float64()
	s.boot()
	for s.finished < trafficRequests {
		s.tick()
	}
	return s.log
}

func (s *server) boot() {
	s.start(record.Setup{Engine: record.EngineLlamaCpp, Model: "heron-9b", Slots: s.users})
	s.now = 0
	clear(s.streams)
}

func (s *server) scale(by func(done, seconds float64) float64) float64 {
	if by == nil {
		return 1
	}
	return by(float64(s.finished)/trafficRequests, s.now)
}

func (s *server) spread(median, sd float64) float64 { return median * math.Exp(sd*s.rng.NormFloat64()) }

func (s *server) begin(u *stream) {
	cached := u.depth + u.reply
	depth := cached + math.Ceil(s.spread(400, 1.2))
	if u.depth == 0 || s.rng.Float64() < s.newChat || depth > 120_000 {
		cached, depth = 0, math.Ceil(s.spread(3000, 1))
	}
	if s.rng.Float64() < s.missed {
		cached = 0
	}
	s.started++
	*u = stream{
		id: s.started, busy: true, start: s.now, depth: depth, cached: cached, toRead: depth - cached,
		reply: math.Ceil(s.spread(250, 0.9)), noise: s.spread(1, 0.04), acceptance: u.acceptance,
	}
}

// tick runs the server for a moment.
func (s *server) tick() {
	const tickS = 0.25
	var busy []*stream
	for i := range s.streams {
		u := &s.streams[i]
		if !u.busy && s.now >= u.idleUntil {
			s.begin(u)
		}
		if u.busy {
			busy = append(busy, u)
		}
	}
	for _, u := range busy {
		u.peak = max(u.peak, float64(len(busy)))
	}
	if i := slices.IndexFunc(busy, func(u *stream) bool { return u.toRead > 0 }); i >= 0 {
		s.read(busy[i])
		return
	}
	s.now += tickS
	for _, u := range busy {
		s.generate(u, tickS, float64(len(busy)))
	}
}

func (s *server) read(u *stream) {
	batch := min(u.toRead, 2048)
	seconds := (0.04 + batch/1400*(1+(u.depth-u.toRead)/s.doubling)) * u.noise / s.scale(s.prefill)
	s.now += seconds
	u.prefillS += seconds
	u.toRead -= batch
	u.reportedAt = s.now
}

func (s *server) generate(u *stream, seconds, streams float64) {
	steps := seconds / (s.stepS * (1 + (u.depth+u.made)/s.doubling) * (0.7 + 0.3*streams) * u.noise / s.scale(s.decode))
	perStep := 1.0
	if s.drafts {
		if u.acceptance == 0 || s.rng.Float64() < 0.01 { // another kind of text
			u.acceptance = 0.1 + 0.8*s.rng.Float64()
		}
		steps /= 2.5
		perStep += 5 * u.acceptance * s.spread(1, 0.1)
	}
	u.steps += steps
	u.made += steps * perStep
	if s.now-u.reportedAt >= 3 {
		s.add(record.Progress, nums{
			record.TimeS: s.now, record.OutputTokens: u.made, record.ContextTokens: u.depth + u.made,
			record.DecodeTPS: (u.made - u.reportedMade) / (s.now - u.reportedAt), record.Concurrency: streams,
		}, texts{record.RequestID: strconv.Itoa(u.id), record.Phase: record.Decode})
		u.reportedAt, u.reportedMade = s.now, u.made
	}
	if u.made >= u.reply {
		s.finish(u)
	}
}

func (s *server) finish(u *stream) {
	u.reply = math.Round(u.made)
	n := nums{
		record.TimeS: s.now, record.ContextTokens: u.depth, record.CachedTokens: u.cached, record.PromptTokens: u.depth - u.cached,
		record.PrefillS: u.prefillS, record.OutputTokens: u.reply, record.DecodeS: s.now - u.start - u.prefillS, record.Concurrency: u.peak,
	}
	if s.drafts {
		n[record.DraftTokens], n[record.DraftAccepted] = math.Round(5*u.steps), math.Round(u.made-u.steps)
	}
	s.add(record.Request, n, texts{record.RequestID: strconv.Itoa(u.id)})
	u.busy, u.idleUntil = false, s.now+s.spread(4*float64(s.users), 1)
	s.finished++
	if s.restarts && s.finished == trafficRequests/2 {
		s.boot()
	}
}

func halves(done, _ float64) float64 { return 1 - 0.5*min(math.Floor(2*done), 1) }

// share returns how many of some simulated logs have a problem or a warning that passes a test.
func (tr traffic) share(t *testing.T, logs int, wanted func(doc.Finding) bool) float64 {
	t.Helper()
	rng, hits := rand.New(rand.NewPCG(2026, 16)), 0
	for range logs {
		if slices.ContainsFunc(tr.simulate(rng).findings(), func(f doc.Finding) bool { return f.Severity != doc.Note && wanted(f) }) {
			hits++
		}
	}
	t.Logf("%d of %d", hits, logs)
	return float64(hits) / float64(logs)
}

func TestPlantedSlowdownsAreFound(t *testing.T) {
	const newChat = 0.1
	for name, c := range map[string]struct {
		traffic
		want doc.FindingID
	}{
		"a steady drift":         {traffic{users: 1, newChat: newChat, decode: func(done, _ float64) float64 { return 1 - done/2 }}, doc.IDDrift},
		"a heat curve":           {traffic{users: 1, newChat: newChat, decode: func(done, _ float64) float64 { return 0.5 + 0.5*math.Exp(-4*done) }}, doc.IDDrift},
		"decode halves":          {traffic{users: 1, newChat: newChat, decode: halves}, doc.IDDecodeDrop},
		"with drafts":            {traffic{users: 1, newChat: newChat, decode: halves, drafts: true}, doc.IDDecodeDrop},
		"in one long chat":       {traffic{users: 1, decode: halves}, doc.IDDecodeDrop},
		"prefill halves":         {traffic{users: 1, newChat: newChat, prefill: halves}, doc.IDPrefillDrop},
		"across a restart":       {traffic{users: 1, newChat: newChat, decode: halves, restarts: true}, doc.IDDecodeDrop},
		"on a busy server":       {traffic{users: 4, newChat: newChat, decode: halves}, doc.IDDecodeDrop},
		"a fifth miss the cache": {traffic{users: 1, newChat: 0.02, missed: 0.2}, doc.IDCacheMiss},
		"every ten minutes": {traffic{users: 1, newChat: newChat, decode: func(_, seconds float64) float64 {
			return 1 - 0.5*math.Floor(math.Mod(seconds, 600)/450)
		}}, doc.IDPeriodic},
	} {
		t.Run(name, func(t *testing.T) {
			if found := c.share(t, 20, func(f doc.Finding) bool { return f.ID == c.want }); found < 0.85 {
				t.Errorf("%s was found in %.0f%% of the logs, want 85%%", c.want, 100*found)
			}
		})
	}
}

func TestHealthyTrafficRaisesNoAlarm(t *testing.T) {
	for name, healthy := range map[string]traffic{
		"chats":                     {users: 1, newChat: 0.1},
		"one long chat":             {users: 1},
		"unrelated requests":        {users: 1, newChat: 1},
		"varying drafts":            {users: 1, newChat: 0.1, drafts: true},
		"a restart":                 {users: 1, newChat: 0.1, restarts: true},
		"a busy server":             {users: 4, newChat: 0.1},
		"a busy server with drafts": {users: 4, newChat: 0.1, drafts: true},
	} {
		t.Run(name, func(t *testing.T) {
			alarms := healthy.share(t, 50, func(f doc.Finding) bool {
				t.Log(f.Title, f.Detail)
				return true
			})
			if alarms > 0.02 {
				t.Errorf("%.0f%% of the logs raise an alarm, want at most 2%%", 100*alarms)
			}
		})
	}
}
