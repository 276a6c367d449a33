package cluster

import (
	"net/http"
	"net/url"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Kubeconfig returns one by which another program reaches the cluster in the same way. It holds the credentials.
func (c *Cluster) Kubeconfig() ([]byte, error) {
	const name = "cluster"
	from := c.config
	server := &clientcmdapi.Cluster{
		Server: from.Host, TLSServerName: from.ServerName, InsecureSkipTLSVerify: from.Insecure, CertificateAuthority: from.CAFile, CertificateAuthorityData: from.CAData,
	}
	if host, err := url.Parse(c.Host); err == nil && from.Proxy != nil {
		if proxy, _ := from.Proxy(&http.Request{URL: host}); proxy != nil {
			server.ProxyURL = proxy.String()
		}
	}
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: name, Contexts: map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}}, Clusters: map[string]*clientcmdapi.Cluster{name: server},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {
			ClientCertificate: from.CertFile, ClientCertificateData: from.CertData, ClientKey: from.KeyFile, ClientKeyData: from.KeyData,
			Token: from.BearerToken, TokenFile: from.BearerTokenFile, Username: from.Username, Password: from.Password, Exec: from.ExecProvider, AuthProvider: from.AuthProvider,
			Impersonate: from.Impersonate.UserName, ImpersonateGroups: from.Impersonate.Groups,
		}},
	})
}
