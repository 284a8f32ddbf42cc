package testenv

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"
	"time"
)

// The bodies of events and statuses are kept, to be searched for secrets.
const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
omitManagedFields: true
rules:
  - level: None
    users: [admin, system:apiserver]
  - level: Request
    resources:
      - {group: "", resources: [events]}
      - {group: events.k8s.io, resources: [events]}
      - {group: ` + Group + `, resources: ["*/status"]}
  - level: Metadata
`

// An APIRequest is an entry of the API server's audit log.
type APIRequest struct {
	Time      time.Time `json:"requestReceivedTimestamp"`
	Verb      string
	UserAgent string
	User      struct{ Username string }
	Object    struct{ APIGroup, Resource, Subresource, Namespace, Name string } `json:"objectRef"`
	Response  struct{ Code int }                                                `json:"responseStatus"`
	// Body is set for a write to an event or a status.
	Body json.RawMessage `json:"requestObject"`
}

// IsWrite reports whether the request asked for a change.
func (r APIRequest) IsWrite() bool {
	return !slices.Contains([]string{"get", "list", "watch"}, r.Verb)
}

// Requests lists the finished API requests of all but the administrator, oldest first.
func (k *Kubernetes) Requests(t T) []APIRequest {
	t.Helper()
	file, err := os.Open(k.auditLog)
	Check(t, err)
	defer file.Close()
	var requests []APIRequest
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return requests // A last line with no end is still being written.
		}
		var r APIRequest
		Check(t, json.Unmarshal(line, &r))
		requests = append(requests, r)
	}
}

func (k *Kubernetes) checkNoSecretWasWritten(t T) {
	t.Helper()
	for _, r := range k.Requests(t) {
		// A status update repeats the spec, which is the user's own text.
		var update struct{ Status json.RawMessage }
		if json.Unmarshal(r.Body, &update) == nil && update.Status != nil {
			r.Body = update.Status
		}
		checkNoSecret(t, "a write to "+r.Object.Resource+" "+r.Object.Namespace+"/"+r.Object.Name, string(r.Body))
	}
}
