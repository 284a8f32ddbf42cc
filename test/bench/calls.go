package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

// calls counts the admin calls of the subject.
type calls struct {
	reads, writes int
	// topicReads are the reads that concern one topic of the workload, and not its namespace.
	topicReads int
}

func (c calls) minus(o calls) calls {
	return calls{c.reads - o.reads, c.writes - o.writes, c.topicReads - o.topicReads}
}

// A callLog follows the broker's log, which grows too long to be read anew for each count.
type callLog struct {
	t       testenv.T
	admin   testenv.Admin
	lines   *bufio.Reader
	partial string

	total calls
	// read has each topic that has been read since it was last cleared.
	read map[string]bool
}

func follow(t testenv.T, broker *testenv.Pulsar) *callLog {
	file, err := os.Open(broker.LogFile)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, file.Close()) })
	return &callLog{t: t, admin: broker.Admin(t), lines: bufio.NewReader(file), read: map[string]bool{}}
}

var topicName = regexp.MustCompile(`/topic-\d+`)

// count returns the calls so far.
func (l *callLog) count() calls {
	// A call is logged after its reply, so read up to a later one.
	marker := "clusters?marker=" + testenv.UniqueName()
	l.admin.Get(marker)
	testenv.Eventually(l.t, func() error {
		for {
			text, err := l.lines.ReadString('\n')
			if l.partial += text; err != nil {
				return fmt.Errorf("the broker's log lacks a request: %w", err)
			}
			line := l.partial
			if l.partial = ""; strings.Contains(line, marker) {
				return nil
			}
			l.add(line)
		}
	})
	return l.total
}

// add counts a line such as: ... "GET /admin/v2/clusters HTTP/1.1" 200 14 "-" "agent" ...
func (l *callLog) add(line string) {
	quoted := strings.Split(line, `"`)
	const request, agent = 1, 5
	if len(quoted) <= agent || !strings.Contains(quoted[request], " /admin/") ||
		// The benchmark's own calls, and the broker's.
		strings.HasPrefix(quoted[agent], "Go-http-client") || strings.HasPrefix(quoted[agent], "Pulsar-Java") {
		return
	}
	if !strings.HasPrefix(quoted[request], http.MethodGet) {
		l.total.writes++
		return
	}
	l.total.reads++
	if name := topicName.FindString(quoted[request]); name != "" {
		l.total.topicReads++
		l.read[strings.Clone(name)] = true
	}
}

// A span is a stretch of a run.
type span struct{ from, to time.Time }

// apiWrites counts the writes in the audit log that were sent in a span.
func (s span) apiWrites(audit []testenv.APIRequest) (n int) {
	for _, r := range audit {
		if r.IsWrite() && !r.Time.Before(s.from) && r.Time.Before(s.to) {
			n++
		}
	}
	return n
}
