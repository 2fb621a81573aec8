package checks

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

const maxRelayBytes = 4 << 10

// ask also reports whether the answer, or the relay's, did not come in time.
func (r *Reader) ask(ctx context.Context, client *netaddr.Client, check Check) (answer protocol.Answer, slow bool) {
	if check.Relay {
		return askRelay(ctx, client, check.URL)
	}
	ctx, cancel := context.WithTimeout(ctx, protocol.AnswerTimeout)
	defer cancel()
	answer, _ = protocol.Ask(ctx, client.Get, check.URL)
	if check.APIServer && answer.Outcome == protocol.Declined { // k3s, RKE2 and Talos allow no anonymous request
		if again, _ := protocol.Ask(ctx, r.api.GetFromServer, check.URL); again.Outcome != protocol.NotAsked {
			answer.Outcome = again.Outcome
		}
	}
	return answer, answer.Outcome.Slow()
}

// askRelay never takes a silent relay for a silent instance.
func askRelay(ctx context.Context, client *netaddr.Client, url string) (answer protocol.Answer, slow bool) {
	ctx, cancel := context.WithTimeout(ctx, protocol.RelayTimeout)
	defer cancel()
	status, body, err := client.Read(ctx, url, maxRelayBytes)
	if err != nil || status != http.StatusOK || json.Unmarshal(body, &answer) != nil {
		return protocol.Answer{}, ctx.Err() != nil
	}
	return answer, answer.Outcome.Slow()
}
