package relay

import (
	"errors"
	"time"

	"k8s.io/client-go/transport"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// ownToken is the relay's own bearer token, which it shows to the components on its host.
type ownToken struct {
	fixed string
	file  transport.ResettableTokenSource // wins, if there is one
}

func ownTokenOf(api *kube.Client) ownToken {
	switch {
	case api == nil:
		return ownToken{}
	case api.TokenFile != "":
		return ownToken{file: transport.NewCachedFileTokenSource(api.TokenFile)}
	default:
		return ownToken{fixed: api.Token}
	}
}

func (t ownToken) read() (string, error) {
	if t.file != nil {
		token, err := t.file.Token()
		if err != nil {
			return "", err
		}
		return token.AccessToken, nil
	}
	if t.fixed == "" {
		return "", errors.New("it has no token of its own; run it with a service account, or with a --kubeconfig that has a token or tokenFile")
	}
	return t.fixed, nil
}

// refused makes the next request read the file, which is otherwise read once a minute.
func (t ownToken) refused(sent time.Time) {
	if t.file != nil {
		t.file.ResetTokenOlderThan(sent)
	}
}
