package testbed

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const (
	startTimeout  = 3 * time.Minute // generous, for machines that run many tests at once
	startAttempts = 3
)

// StartCluster starts an empty control plane, which takes a few seconds, and
// stops it when the test ends. Subtests can share it.
func StartCluster(t T) *Cluster {
	t.Helper()
	return StartClusterWith(t, Flags{})
}

// Flags are added to the servers' command lines, after the usual ones.
type Flags struct {
	APIServer         []string
	ControllerManager []string
	// AdmitServiceAccounts leaves ServiceAccount admission on, as real clusters do. It adds a token
	// volume to each Pod, and refuses a Pod whose service account does not exist yet.
	AdmitServiceAccounts bool
}

// StartClusterWith is [StartCluster] with further flags.
func StartClusterWith(t T, flags Flags) *Cluster {
	t.Helper()
	var err error
	// Another process can take a free port before our server binds it.
	for range startAttempts {
		plane := &controlPlane{t: t, dir: t.TempDir()}
		t.Cleanup(plane.stop)
		var cluster *Cluster
		if cluster, err = plane.start(flags); err == nil {
			return cluster
		}
		plane.stop()
		if !errors.Is(err, errExited) {
			break
		}
	}
	t.Fatalf("starting the control plane: %v", err)
	return nil
}

var errExited = errors.New("exited")

type controlPlane struct {
	t       T
	dir     string
	servers []*server
}

type server struct {
	name    string
	logFile string
	process *os.Process
	exited  chan struct{}
}

func (p *controlPlane) path(name string) string { return filepath.Join(p.dir, name) }

func (p *controlPlane) start(flags Flags) (*Cluster, error) {
	ports := freePorts(p.t, 3)
	etcdURL, peerURL := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	cluster := &Cluster{
		URL:        "https://127.0.0.1:" + ports[2],
		Kubeconfig: p.path("kubeconfig"),
		CAFile:     p.path("apiserver.crt"),
		Token:      rand.Text(),
	}
	keyFile, tokenFile := p.path("service-account.key"), p.path("tokens.csv")
	WriteFile(p.t, keyFile, newSigningKey(p.t))
	WriteFile(p.t, tokenFile, cluster.Token+",admin,admin,system:masters\n")
	writeKubeconfig(p.t, cluster.Kubeconfig, cluster.URL, cluster.CAFile, cluster.Token)

	p.launch("etcd", nil,
		"--data-dir="+p.path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	if !flags.AdmitServiceAccounts {
		flags.APIServer = append([]string{"--disable-admission-plugins=ServiceAccount"}, flags.APIServer...)
	}
	p.launch("kube-apiserver", flags.APIServer,
		"--etcd-servers="+etcdURL, "--cert-dir="+p.dir,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--service-account-issuer=https://kubernetes.default.svc",
		"--token-auth-file="+tokenFile, "--authorization-mode=RBAC", "--allow-privileged")
	if err := p.await(cluster, "/readyz"); err != nil {
		return nil, err
	}

	// Namespaces and volumes cannot be deleted without their controllers.
	p.launch("kube-controller-manager", flags.ControllerManager,
		"--kubeconfig="+cluster.Kubeconfig, "--leader-elect=false", "--secure-port=0",
		"--service-account-private-key-file="+keyFile, "--root-ca-file="+cluster.CAFile,
		"--flex-volume-plugin-dir="+p.path("flex-volumes"))
	if flags.AdmitServiceAccounts {
		return cluster, p.await(cluster, "/api/v1/namespaces/default/serviceaccounts/default")
	}
	return cluster, p.await(cluster, "/api/v1/namespaces/default")
}

func (p *controlPlane) launch(name string, further []string, args ...string) {
	// A server lives for seconds, so memory is cheaper than collecting its garbage.
	cmd := command(Tool(p.t, name), p.dir, []string{"GOGC=400"}, append(args, further...))
	log, err := os.Create(p.path(name + ".log"))
	check(p.t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	check(p.t, cmd.Start())

	started := &server{name: name, logFile: log.Name(), process: cmd.Process, exited: make(chan struct{})}
	p.servers = append(p.servers, started)
	go func() {
		_ = cmd.Wait() // a server only ever ends badly, and its log says why
		close(started.exited)
	}()
}

// await polls an API path until it answers 200.
func (p *controlPlane) await(cluster *Cluster, path string) error {
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		for _, s := range p.servers {
			select {
			case <-s.exited:
				return fmt.Errorf("%s %w:\n%s", s.name, errExited, s.logTail())
			default:
			}
		}
		if cluster.client == nil {
			cluster.client = clientTrusting(cluster.CAFile)
		}
		if cluster.client == nil {
			continue
		}
		if status, _, _ := cluster.TryDo(http.MethodGet, path, nil); status == http.StatusOK {
			return nil
		}
	}
	last := p.servers[len(p.servers)-1]
	return fmt.Errorf("%s was not ready after %v:\n%s", last.name, startTimeout, last.logTail())
}

func (p *controlPlane) stop() {
	for _, s := range p.servers {
		_ = s.process.Kill() // fails only when the server has already ended
		<-s.exited
	}
}

func (s *server) logTail() []byte {
	const size = 4096
	log, _ := os.ReadFile(s.logFile)
	return log[max(0, len(log)-size):]
}

// clientTrusting returns nil until the API server has written its certificate.
func clientTrusting(caFile string) *http.Client {
	certificates, _ := os.ReadFile(caFile)
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		return nil
	}
	return &http.Client{
		Timeout:   time.Minute,
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}},
	}
}

func newSigningKey(t T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}))
}

// freePorts holds every port until it has them all, so that they differ.
func freePorts(t T, count int) []string {
	ports := make([]string, count)
	for i := range ports {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		check(t, err)
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
