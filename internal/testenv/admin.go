package testenv

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// Admin calls a broker's REST API over plain HTTP, as a superuser. A path is
// taken from /admin/v2/ unless it starts with a slash, and is sent as written.
type Admin struct {
	t      T
	pulsar *Pulsar
}

// Admin gives t the use of the broker's REST API.
func (p *Pulsar) Admin(t T) Admin { return Admin{t: t, pulsar: p} }

// A Reply is an HTTP response.
type Reply struct {
	Status int
	Body   string
}

var httpClient = &http.Client{Timeout: Patience}

func send(method, url, token, body string) (Reply, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Body: string(text)}, err
}

func (p *Pulsar) send(method, path, body string) (Reply, error) {
	if !strings.HasPrefix(path, "/") {
		path = "/admin/v2/" + path
	}
	return send(method, p.URL+path, p.adminToken, body)
}

// call is send, with any status but 2xx as an error.
func (p *Pulsar) call(method, path, body string) (string, error) {
	reply, err := p.send(method, path, body)
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s %s: %d %.500s", method, path, reply.Status, reply.Body)
	}
	return reply.Body, err
}

// Do returns the broker's reply, whatever its status.
func (a Admin) Do(method, path, body string) Reply {
	a.t.Helper()
	reply, err := a.pulsar.send(method, path, body)
	Check(a.t, err)
	return reply
}

// Call returns the body of the broker's reply, which must be a success.
func (a Admin) Call(method, path, body string) string {
	a.t.Helper()
	text, err := a.pulsar.call(method, path, body)
	Check(a.t, err)
	return text
}

// Get is Call with GET.
func (a Admin) Get(path string) string { a.t.Helper(); return a.Call(http.MethodGet, path, "") }

// Put is Call with PUT.
func (a Admin) Put(path, body string) { a.t.Helper(); a.Call(http.MethodPut, path, body) }

// Post is Call with POST.
func (a Admin) Post(path, body string) { a.t.Helper(); a.Call(http.MethodPost, path, body) }

// Delete is Call with DELETE.
func (a Admin) Delete(path string) { a.t.Helper(); a.Call(http.MethodDelete, path, "") }

// Decode reads the JSON at path into value.
func (a Admin) Decode(path string, value any) {
	a.t.Helper()
	Check(a.t, json.Unmarshal([]byte(a.Get(path)), value))
}

// Exists reports whether a GET succeeds. The only other answer allowed is 404.
func (a Admin) Exists(path string) bool {
	a.t.Helper()
	reply := a.Do(http.MethodGet, path, "")
	if reply.Status/100 != 2 && reply.Status != http.StatusNotFound {
		a.t.Fatalf("GET %s: %d %.500s", path, reply.Status, reply.Body)
	}
	return reply.Status != http.StatusNotFound
}

// Expect checks that what is at path Matches want right now. An unset policy is "".
func (a Admin) Expect(path, want string) {
	a.t.Helper()
	if err := mismatch(path, a.Get(path), want); err != nil {
		a.t.Errorf("%v", err)
	}
}

// WaitFor waits until what is at path Matches want.
func (a Admin) WaitFor(path, want string) {
	a.t.Helper()
	Eventually(a.t, func() error {
		got, err := a.pulsar.call(http.MethodGet, path, "")
		if err != nil {
			return err
		}
		return mismatch(path, got, want)
	})
}

// CreateTenant makes a tenant on this cluster.
func (a Admin) CreateTenant(name string, adminRoles ...string) {
	a.t.Helper()
	body, err := json.Marshal(map[string][]string{"allowedClusters": {a.pulsar.Cluster}, "adminRoles": append([]string{}, adminRoles...)})
	Check(a.t, err)
	a.Put("tenants/"+name, string(body))
}

// CreateNamespace makes tenant/namespace, and the tenant too if it is missing.
func (a Admin) CreateNamespace(name string) {
	a.t.Helper()
	if tenant, _, _ := strings.Cut(name, "/"); !a.Exists("tenants/" + tenant) {
		a.CreateTenant(tenant)
	}
	a.Put("namespaces/"+name, "")
}

// Publish stores n messages in the persistent topic tenant/namespace/topic, and leaves no producer connected.
func (a Admin) Publish(topic string, n int) {
	a.t.Helper()
	messages := make([]string, n)
	for i := range messages {
		messages[i] = fmt.Sprintf(`{"key":"k%d","payload":"m%d"}`, i, i)
	}
	reply := a.Call(http.MethodPost, "/topics/persistent/"+topic, `{"producerName":"test","messages":[`+strings.Join(messages, ",")+`]}`)
	if stored := strings.Count(reply, `"errorCode":0`); stored != n {
		a.t.Fatalf("%s stored %d of %d messages: %.500s", topic, stored, n, reply)
	}
}

// Compact compacts the topic at path, up to its last message.
func (a Admin) Compact(path string) {
	a.t.Helper()
	// The broker may be compacting of its own accord, and Pulsar 3 fails now and then.
	Eventually(a.t, func() error {
		_, err := a.pulsar.call(http.MethodPut, path+"/compaction", "")
		if err != nil {
			return err
		}
		var state string
		Eventually(a.t, func() error {
			if state = a.Get(path + "/compaction"); Matches(state, "status: RUNNING") {
				return fmt.Errorf("%s is still being compacted", path)
			}
			return nil
		})
		return mismatch(path+"/compaction", state, "status: SUCCESS")
	})
}

// ProviderAgent starts the provider's User-Agent.
const ProviderAgent = "provider-pulsar/"

// An AdminRequest is an entry of the broker's request log.
type AdminRequest struct {
	Method string
	Path   string // with its query
	Status int
}

// IsWrite reports whether the request asked for a change.
func (r AdminRequest) IsWrite() bool { return r.Method != http.MethodGet }

// Pulsar 5 logs the whole URL.
var requestLine = regexp.MustCompile(`"([A-Z]+) (?:https?://[^/]+)?(\S+) HTTP/[\d.]+" (\d+) \S+ "[^"]*" "([^"]*)"`)

// Requests lists, oldest first, the calls that the broker has answered whose
// User-Agent starts with agent and whose path contains part.
func (a Admin) Requests(agent, part string) []AdminRequest {
	a.t.Helper()
	// A call is logged after its reply, so wait for the line of a later one.
	marker := "clusters?marker=" + UniqueName()
	a.Get(marker)
	file, err := os.Open(a.pulsar.LogFile)
	Check(a.t, err)
	defer file.Close()
	var log strings.Builder
	Eventually(a.t, func() error {
		_, err := io.Copy(&log, file)
		Check(a.t, err)
		if !strings.Contains(log.String(), marker) {
			return fmt.Errorf("%s does not log the broker's requests", a.pulsar.LogFile)
		}
		return nil
	})

	var requests []AdminRequest
	for line := range strings.Lines(log.String()) {
		if !strings.Contains(line, part) || !strings.Contains(line, agent) {
			continue
		}
		if m := requestLine.FindStringSubmatch(line); m != nil && strings.Contains(m[2], part) && strings.HasPrefix(m[4], agent) {
			status, _ := strconv.Atoi(m[3])
			requests = append(requests, AdminRequest{Method: m[1], Path: m[2], Status: status})
		}
	}
	return requests
}

// Writes lists the provider's calls that asked for a change to a path that contains part.
func (a Admin) Writes(part string) []AdminRequest {
	a.t.Helper()
	var writes []AdminRequest
	for _, r := range a.Requests(ProviderAgent, part) {
		if r.IsWrite() {
			writes = append(writes, r)
		}
	}
	return writes
}
