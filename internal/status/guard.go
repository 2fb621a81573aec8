package status

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// GuardHandler tells the guard on a Node whether to be ready.
func GuardHandler(current func() view.View) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		verdict, node := current().Guard, r.URL.Query().Get("node")
		switch {
		case verdict == nil:
			http.Error(w, "the guard is off; start the exporter with --guard", http.StatusNotFound)
		case node == "":
			http.Error(w, "name a Node, as in ?node=cp1", http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = WriteJSON(w, verdict.AnswerFor(node))
		}
	}
}

// drains says which Node may be drained now.
func drains(g *view.Guard) string {
	who := "no Node"
	if len(g.Drainable) == 1 {
		who = "only " + g.Drainable[0]
	} else if len(g.Drainable) > 1 {
		who = "any one of " + strings.Join(g.Drainable, ", ")
	}
	return strings.TrimSpace("Guard: " + who + " may be drained now. " + g.Reason)
}

func (p *problems) ofGuard(g *view.Guard) {
	if g == nil || g.Complete == nil || *g.Complete {
		return
	}
	const events = "`kubectl get events --all-namespaces | grep guard`"
	unguarded := ""
	if len(g.Unguarded) > 0 {
		unguarded = " No guard holds back a drain of " + strings.Join(g.Unguarded, ", ") + "."
	}
	count := fmt.Sprintf("The guard has %s for %s.", Plural(g.Replicas, "pod", "pods"), Plural(len(g.Nodes), "control-plane Node", "control-plane Nodes"))
	switch {
	case len(g.Nodes) < 2:
		p.add(Warning, Subject{}, count, "Set guard.enabled=false. It needs at least two such Nodes.")
	case g.Replicas != len(g.Nodes):
		p.add(Warning, Subject{}, count+unguarded,
			fmt.Sprintf("Unless a Node is being replaced, set guard.replicas=%d. If it is set so, %s says why pods are missing.", len(g.Nodes), events))
	default:
		p.add(Warning, Subject{}, "A guard's pod has no Node."+unguarded,
			"Uncordon the Node, or add its taint to guard.tolerations. "+events+" says what keeps the pod away.")
	}
}
