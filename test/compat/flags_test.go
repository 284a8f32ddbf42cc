package compat_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/test/compat"
)

func TestReleasedFlagsAreKept(t *testing.T) {
	t.Parallel()
	surface := compat.Surface{}
	var visit func(name string, args ...string)
	visit = func(name string, args ...string) {
		cmd := exec.Command(testenv.Build(t, "./cmd/"+name), append(args, "--help")...)
		// Wide enough that no flag's help is wrapped.
		cmd.Env = append(cmd.Environ(), "COLUMNS=1000")
		help := testenv.Output(t, cmd)
		addFlags(surface, strings.Join(append([]string{name}, args...), " "), help)
		_, commands, _ := strings.Cut(help, "\nCommands:")
		for _, command := range commandLine.FindAllStringSubmatch(commands, -1) {
			visit(name, command[1])
		}
	}
	visit("provider")
	visit("pulsar-crossplane")
	testenv.Check(t, compat.Check(t, "flags.yaml", surface))
}

func TestBreakingChangesToFlagsAreFound(t *testing.T) {
	t.Parallel()
	const released = "Usage: run [flags]\n\nFlags:\n  -d, --debug      Log more ($DEBUG).\n      --poll=1m    How often.\n"
	for _, c := range []struct{ from, to, want string }{
		{"--poll", "--every", "run --poll was removed"},
		{"-d,", "   ", "run --debug no longer has -d"},
		{"$DEBUG", "$VERBOSE", "run --debug no longer has $DEBUG"},
		{"[flags]", "--poll=1m [flags]", "run --poll is now required"},
		{"--debug", "--[no-]debug", ""},
	} {
		was, now := compat.Surface{}, compat.Surface{}
		addFlags(was, "run", released)
		addFlags(now, "run", strings.Replace(released, c.from, c.to, 1))
		if found := strings.Join(compat.Breaks(was, now), "; "); found != c.want {
			t.Errorf("changing %q to %q breaks %q, want %q", c.from, c.to, found, c.want)
		}
	}
}

var (
	commandLine = regexp.MustCompile(`(?m)^  (\w[\w-]*)`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?--(?:\[no-\])?([\w-]+)(.*)`)
	variable    = regexp.MustCompile(`\$[A-Z][A-Z0-9_]*`)
)

// addFlags adds a command, and each flag in its help with its short form and its environment variables.
func addFlags(surface compat.Surface, command, help string) {
	surface[command] = compat.Item{}
	// The first line shows the required flags.
	usage, _, _ := strings.Cut(help, "\n")
	required := strings.Fields(strings.ReplaceAll(usage, "=", " "))
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		short, flag, text := match[1], "--"+match[2], match[3]
		surface[command+" "+flag] = compat.Item{Required: slices.Contains(required, flag), Has: append(strings.Fields(short), variable.FindAllString(text, -1)...)}
	}
}
