package bench

import "testing"

// BenchmarkCluster grows one cluster from 50 Nodes to 5,000, and measures on the way.
func BenchmarkCluster(b *testing.B) {
	c := startCluster(b, 3)
	c.startOperators(b)
	kubeconfig, nodes := c.lab.TokenKubeconfig(c.URL, c.readerToken()), 0
	grow := func(to int) {
		c.fill(b, nodes, to, node)
		c.fill(b, nodes, to, heartbeat)
		c.fill(b, 2*nodes, 2*to, daemonPod)
		nodes = to
	}
	var small, large footprint
	var few, many cost

	grow(50)
	b.Run("50 nodes", func(b *testing.B) { small = c.footprints(b, kubeconfig, nodes) })
	grow(500)
	b.Run("500 kubelets", func(b *testing.B) { few = c.kubeletCost(b, kubeconfig, nodes) })
	grow(5000)
	b.Run("5000 kubelets", func(b *testing.B) {
		many = c.kubeletCost(b, kubeconfig, nodes)
		many.compare(b, few)
	})
	b.Run("5000 nodes", func(b *testing.B) {
		large = c.footprints(b, kubeconfig, nodes)
		goal(b, "anonymous memory / at 50 nodes", large.anonymous/small.anonymous, 1.15)
	})
	b.Run("delay", func(b *testing.B) { c.delay(b, kubeconfig, nodes) })

	// With the operators' locks and the two core ones, these make 500 locks and then 5,000.
	const others = operators + 2
	c.fill(b, 0, 10, team)
	c.fill(b, others, 500, abandonedLock)
	b.Run("500 locks", func(b *testing.B) { few = c.lockCost(b, kubeconfig, 500) })
	c.fill(b, 500, 5000, abandonedLock)
	b.Run("5000 locks", func(b *testing.B) { c.lockCost(b, kubeconfig, 5000).compare(b, few) })
}
