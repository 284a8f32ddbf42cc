package main

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"
)

// start parses a command line, which may begin with variables, and returns the warnings too.
func start(t *testing.T, line string) (f flags, warnings string, _ error) {
	t.Helper()
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for _, flag := range newParser(&flags{}).Model.Flags {
		for _, name := range flag.Envs {
			t.Setenv(name, "")
		}
	}
	args := strings.Fields(line)
	for ; len(args) > 0 && args[0][0] != '-'; args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		t.Setenv(name, value)
	}
	parsed, err := newParser(&f).Parse(args)
	var log bytes.Buffer
	if err == nil {
		f.warn(slog.New(slog.NewTextHandler(&log, nil)), parsed)
	}
	return f, log.String(), err
}

func TestFlagsOfOtherProvidersDoWhatTheySay(t *testing.T) {
	for line, holds := range map[string]func(flags) bool{
		"":                              func(f flags) bool { return f.fullRead() == time.Hour && !f.LeaderElection },
		"--sync=10m":                    func(f flags) bool { return f.fullRead() == 10*time.Minute },
		"-s 2h --full-read=6h":          func(f flags) bool { return f.fullRead() == 2*time.Hour },
		"--poll-state-metric=1m":        func(f flags) bool { return f.PollStateMetric == time.Minute },
		"--health-probe-bind-addr=:1":   func(f flags) bool { return f.HealthProbeBindAddress == ":1" },
		"--enable-management-policies":  func(f flags) bool { return f.EnableManagementPolicies },
		"PROVIDER_DEBUG=true":           func(f flags) bool { return f.Debug },
		"PROVIDER_DEBUG=1 --no-debug":   func(f flags) bool { return !f.Debug },
		"PROVIDER_POLL=5m":              func(f flags) bool { return f.Poll == 5*time.Minute },
		"PROVIDER_POLL=5m --poll=2m":    func(f flags) bool { return f.Poll == 2*time.Minute },
		"PROVIDER_SYNC=5m":              func(f flags) bool { return f.fullRead() == 5*time.Minute },
		"PROVIDER_MAX_RECONCILE_RATE=3": func(f flags) bool { return f.MaxReconcileRate == 3 },
		"METRICS_BIND_ADDRESS=:1 HEALTH_PROBE_BIND_ADDRESS=:2": func(f flags) bool {
			return f.MetricsBindAddress == ":1" && f.HealthProbeBindAddress == ":2"
		},
		"POD_NAMESPACE=a LEADER_ELECTION= TLS_SERVER_CERTS_DIR=/tls WEBHOOK_TLS_CERT_DIR=/tls": func(f flags) bool { return f.LeaderElection },
	} {
		if f, warnings, err := start(t, line); err != nil || warnings != "" || !holds(f) {
			t.Errorf("%q gives %+v, %q, %v", line, f, warnings, err)
		}
	}
}

func TestAFlagWithNoEffectOrThatGivesUpASafeguardIsLoggedOnce(t *testing.T) {
	cases := map[string]string{
		"--no-enable-management-policies":         "always on",
		"--enable-management-policies=false":      "always on",
		"ENABLE_MANAGEMENT_POLICIES=false":        "always on",
		"ENABLE_CHANGE_LOGS=true":                 "sends no change logs",
		"--enable-changelogs --enable-changelogs": "sends no change logs",
		"--sync=10h":                            "longer than --full-read",
		"POD_NAMESPACE=a --no-leader-election":  "LeaderElectionOff",
		"POD_NAMESPACE=a LEADER_ELECTION=false": "LeaderElectionOff",
	}
	for _, flag := range strings.Fields(`--changelogs-socket-path=/s --enable-secret-cache --poll-jitter-percentage=10 --webhook-port=9443
		--certs-dir=/tls --enable-external-secret-stores --ess-tls-cert-dir=/tls --namespace=a --provider-ttl=100 --terraform-version=1.5
		--terraform-provider-source=a --terraform-provider-version=1 --terraform-native-provider-path=/a --skip-default-tags --timeout=10m
		--enable-watches --enable-server-side-apply --sanitize-secrets --remove-managed-fields --legacy-csa-field-managers=a`) {
		name, _, _ := strings.Cut(flag, "=")
		cases[flag] = "FlagIgnored flag=" + name + " "
	}
	for line, want := range cases {
		f, warnings, err := start(t, line)
		if err != nil || strings.Count(warnings, "\n") != 1 || !strings.Contains(warnings, want) {
			t.Errorf("%q logs %q, %v, want one line with %q", line, warnings, err, want)
		}
		if f.fullRead() != time.Hour || f.AdminTimeout != 30*time.Second {
			t.Errorf("%q has an effect: %+v", line, f)
		}
	}
}

func TestAMistypedFlagOrValueIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"--leader-vote": "--leader-vote", "--sync=-1s": "--sync", "--poll-state-metric=0s": "--poll-state-metric", "PROVIDER_POLL=often": "PROVIDER_POLL",
	} {
		if _, _, err := start(t, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error that names %s", line, err, want)
		}
	}
}
