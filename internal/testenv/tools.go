package testenv

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const kubernetesVersion = "1.34"

//go:embed pom.xml
var pom string

// PulsarVersion is the version of the brokers that this package starts.
func PulsarVersion() string {
	return cmp.Or(os.Getenv("PULSAR_VERSION"), "4.2.4")
}

// PulsarAtLeast reports whether PulsarVersion has at least this major version.
func PulsarAtLeast(major int) bool {
	have, _, _ := strings.Cut(PulsarVersion(), ".")
	n, _ := strconv.Atoi(have)
	return n >= major
}

// PulsarClassPath is a Java class path with every jar of the broker.
func PulsarClassPath(t T) string {
	t.Helper()
	dir := Cached(t, "pulsar-"+PulsarVersion(), func(dir string) {
		args := []string{
			"--quiet", "--batch-mode", "--file", WriteFile(t, filepath.Join(dir, "pom.xml"), pom),
			"dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=" + dir,
			"-Dpulsar.version=" + PulsarVersion(),
		}
		if PulsarAtLeast(5) {
			args = append(args, "--activate-profiles=pulsar-5")
		}
		Output(t, maven(t, args...))
	})
	return filepath.Join(dir, "*")
}

// maven is an mvn command, from PATH or conda-forge.
func maven(t T, args ...string) *exec.Cmd {
	t.Helper()
	if onPath("mvn") {
		return exec.Command("mvn", args...)
	}
	bin := condaForge(t, "maven", "maven=3", "openjdk=17")
	cmd := exec.Command(filepath.Join(bin, "mvn"), args...)
	cmd.Env = append(cmd.Environ(), "JAVA_HOME="+filepath.Join(bin, "..", "lib", "jvm"))

	// This JDK has its own list of CAs, which lacks any that the machine was given for a company's proxy or mirror.
	bundles := []string{os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}
	if at := slices.IndexFunc(bundles, exists); at >= 0 {
		store := filepath.Join(TempDir(t), "roots.jks")
		Output(t, exec.Command(filepath.Join(bin, "java"), Path(t, "internal", "testenv", "TrustStore.java"), bundles[at], store))
		cmd.Env = append(cmd.Env, "MAVEN_OPTS=-Djavax.net.ssl.trustStore="+store+" "+os.Getenv("MAVEN_OPTS"))
	}
	return cmd
}

// Java is the java command of a JDK that is new enough for the broker: from JAVA_HOME, PATH or conda-forge.
// Some tests compile plugins, so javac is beside it.
func Java(t T) string {
	t.Helper()
	need := 17
	if PulsarAtLeast(5) {
		need = 21
	}
	candidates := []string{"java"}
	if home := os.Getenv("JAVA_HOME"); home != "" {
		candidates = []string{filepath.Join(home, "bin", "java"), "java"}
	}
	for _, candidate := range candidates {
		java, _ := exec.LookPath(candidate)
		// A command that is missing, or too old for --version, leaves have at 0.
		out, _ := exec.Command(java, "--version").Output()
		var vendor string
		var have int
		if _, _ = fmt.Sscanf(string(out), "%s %d", &vendor, &have); have >= need && exists(java+"c") {
			return java
		}
	}
	return filepath.Join(condaForge(t, fmt.Sprint("java-", need), fmt.Sprint("openjdk=", need)), "java")
}

// kubernetesTool finds etcd, kubectl or a Kubernetes server.
func kubernetesTool(t T, name string) string {
	t.Helper()
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" && exists(filepath.Join(dir, name)) {
		return filepath.Join(dir, name)
	}
	if onPath(name) {
		return name
	}
	if onPath("micromamba") {
		return filepath.Join(condaForge(t, "kubernetes-"+kubernetesVersion,
			"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd"), name)
	}
	found, err := filepath.Glob(filepath.Join(envtestAssets(t), "*", name))
	if err != nil || len(found) == 0 {
		t.Fatalf("Install micromamba, or put %s on PATH.", name)
	}
	return found[0]
}

func envtestAssets(t T) string {
	t.Helper()
	return Cached(t, "envtest-"+kubernetesVersion, func(dir string) {
		// Starting is the only way to envtest's download.
		env := envtest.Environment{DownloadBinaryAssets: true, DownloadBinaryAssetsVersion: kubernetesVersion, BinaryAssetsDirectory: dir}
		if _, err := env.Start(); err != nil {
			t.Fatalf("Install micromamba, or put etcd, kube-apiserver and kubectl on PATH: their download failed: %v", err)
		}
		Check(t, env.Stop())
	})
}

// condaForge installs packages and returns the folder of their commands.
func condaForge(t T, name string, packages ...string) string {
	t.Helper()
	return filepath.Join(Cached(t, name, func(dir string) {
		if !onPath("micromamba") {
			t.Fatalf("Install micromamba, which fetches what is missing. Or install %s yourself, and put it on PATH.", packages[0])
		}
		args := []string{"create", "--yes", "--quiet", "--prefix", filepath.Join(dir, "env"), "--override-channels", "--channel", "conda-forge"}
		Output(t, exec.Command("micromamba", append(args, packages...)...))
	}), "env", "bin")
}

// AsArm64 returns a command that runs a Linux program for arm64, under QEMU if this machine has another architecture.
func AsArm64(t T, program string) string {
	t.Helper()
	if runtime.GOARCH == "arm64" {
		return program
	}
	qemu := filepath.Join(condaForge(t, "qemu-10.2.2", "qemu-execve-aarch64=10.2.2"), "qemu-execve-aarch64")
	script := WriteFile(t, filepath.Join(TempDir(t), filepath.Base(program)), fmt.Sprintf("#!/bin/sh\nexec %q %q \"$@\"\n", qemu, program))
	Check(t, os.Chmod(script, 0o700))
	return script
}

func onPath(command string) bool {
	_, err := exec.LookPath(command)
	return err == nil
}
