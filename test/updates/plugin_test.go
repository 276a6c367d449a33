package updates

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// This file speaks Terraform's plugin protocol 6 to the provider's program. Through Terraform, the sweep would take hours.

// A message is a protocol buffer's fields by number. A number field holds its encoded bytes.
type message map[protowire.Number][][]byte

// fieldsOf returns a message whose fields are numbered from 1. It leaves out those that are nil.
func fieldsOf(values ...[]byte) (encoded []byte) {
	for index, value := range values {
		if value != nil {
			encoded = protowire.AppendBytes(protowire.AppendTag(encoded, protowire.Number(index+1), protowire.BytesType), value)
		}
	}
	return encoded
}

func parseMessage(encoded []byte) message {
	parsed := message{}
	for len(encoded) > 0 {
		number, wireType, tagSize := protowire.ConsumeTag(encoded)
		size := protowire.ConsumeFieldValue(number, wireType, encoded[tagSize:])
		value := encoded[tagSize : tagSize+size]
		if wireType == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		parsed[number], encoded = append(parsed[number], value), encoded[tagSize+size:]
	}
	return parsed
}

func (m message) get(number protowire.Number) []byte {
	if len(m[number]) == 0 {
		return nil
	}
	return m[number][0]
}

// A plugin is a running provider.
type plugin struct {
	process *exec.Cmd
	client  *http.Client
}

// handshake is what a provider asks of whoever starts it. Its logs would cost more than its work.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=6",
	"TF_LOG_SDK=off", "TF_LOG_PROVIDER_KUBERNETES=off", "GOGC=800",
}

func startPlugin(t *testing.T, cluster *testbed.Cluster) *plugin {
	programs, err := filepath.Glob(filepath.Join(testbed.Mirror(t, testbed.Kubernetes), "registry.terraform.io", testbed.Kubernetes.Source(), testbed.Kubernetes.Version, "*", "terraform-provider-*"))
	require.NoError(t, err)
	require.NotEmpty(t, programs)
	process := exec.Command(programs[0])
	process.Env = append(append(testbed.Env(t), cluster.Env()...), handshake...)
	output, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())

	// It answers "1|6|unix|PATH|grpc|".
	greeting, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	address := strings.Split(greeting, "|")[2:4]
	transport := &http.Transport{Protocols: &http.Protocols{}, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial(address[0], address[1])
	}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	return &plugin{process, &http.Client{Transport: transport}}
}

func (p *plugin) stop() {
	_, _ = p.send("plugin.GRPCController/Shutdown", nil) // It removes its socket, and may not answer.
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}

var errCrashed = errors.New("the provider crashed")

// send makes one gRPC call.
func (p *plugin) send(method string, request []byte) (message, error) {
	framed := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	response, err := p.client.Post("http://plugin/"+method, "application/grpc", bytes.NewReader(framed))
	if err != nil {
		return nil, errCrashed
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, errCrashed
	}
	const frameHeader = 5
	if len(answer) < frameHeader {
		return nil, fmt.Errorf("%s: %s", method, response.Header.Get("Grpc-Message"))
	}
	return parseMessage(answer[frameHeader:]), nil
}

// call is send for a provider's method. It fails on the first error in the answer's field of diagnostics.
func (p *plugin) call(method string, diagnostics protowire.Number, request []byte) (message, error) {
	answer, err := p.send("tfplugin6.Provider/"+method, request)
	for _, encoded := range answer[diagnostics] {
		const severityError = "\x01"
		if diagnostic := parseMessage(encoded); string(diagnostic.get(1)) == severityError {
			return answer, fmt.Errorf("%s %s", diagnostic.get(2), diagnostic.get(3))
		}
	}
	return answer, err
}
