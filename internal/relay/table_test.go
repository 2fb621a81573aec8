package relay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPlan(t *testing.T) {
	// Each member is "peer URL, client URLs". They are numbered from 1, and the relay's Node is 192.0.2.1.
	for name, c := range map[string]struct {
		own, asked string
		ownMember  uint64
		httpPort   int
		members    []string
		want       []string
	}{
		"stacked": {
			own: "192.0.2.1:2379", asked: "https://127.0.0.1:2379",
			members: []string{"https://192.0.2.2:2380 https://192.0.2.2:2379", "https://192.0.2.1:2380 https://192.0.2.1:2379"},
			want:    []string{"etcd 192.0.2.1:2379 own local", "etcd/192.0.2.2:2379 192.0.2.2:2379 https://192.0.2.2:2379/metrics"},
		},
		"behind a load balancer, one member on this host": {
			asked:   "https://lb.example.com:2379",
			members: []string{"https://192.0.2.1:2380 https://192.0.2.1:2379", "https://[2001:db8::2]:2380 https://[2001:DB8:0::2]:2379"},
			want: []string{
				"etcd 192.0.2.1:2379 https://192.0.2.1:2379/metrics local",
				"etcd/[2001:db8::2]:2379 [2001:db8::2]:2379 https://[2001:db8::2]:2379/metrics",
			},
		},
		"all advertise loopback": {
			asked:   "https://127.0.0.1:2379",
			members: []string{"https://192.0.2.1:2380 https://127.0.0.1:2379", "https://192.0.2.2:2380 https://127.0.0.1:2379"},
			want: []string{
				"etcd 192.0.2.1:2379 https://127.0.0.1:2379/metrics local",
				"etcd/192.0.2.2:2379 192.0.2.2:2379 https://192.0.2.2:2379/metrics guessed",
			},
		},
		"a wildcard, a shared address and a name are passed over": {
			asked: "https://192.0.2.9:2379",
			members: []string{
				"https://192.0.2.2:2380 https://0.0.0.0:2379 https://192.0.2.9:2379",
				"https://192.0.2.3:2380 https://192.0.2.9:2379 https://c.example.com:2379 http://192.0.2.3:4001 https://192.0.2.3:2379",
			},
			want: []string{
				"etcd/192.0.2.2:2379 192.0.2.2:2379 https://192.0.2.2:2379/metrics guessed",
				"etcd/192.0.2.3:2379 192.0.2.3:2379 https://192.0.2.3:2379/metrics",
			},
		},
		"the own member goes by a name": {
			own: "192.0.2.1:4001", asked: "https://127.0.0.1:4001", ownMember: 1,
			members: []string{"https://a.example.com:2380 https://a.example.com:4001", "https://b.example.com:2380 https://b.example.com:4001"},
			want:    []string{"etcd 192.0.2.1:4001 own local", "etcd/b.example.com:4001 b.example.com:4001 https://b.example.com:4001/metrics"},
		},
		"gRPC-only client ports": {
			asked: "https://192.0.2.2:2379", httpPort: 2383,
			members: []string{"https://192.0.2.2:2380 https://192.0.2.2:2379"},
			want:    []string{"etcd/192.0.2.2:2379 192.0.2.2:2379 https://192.0.2.2:2383/metrics guessed"},
		},
		"a lone member with default URLs": {
			asked:   "http://192.0.2.2:2379",
			members: []string{"http://localhost:2380 http://localhost:2379"},
			want:    []string{"etcd/192.0.2.2:2379 192.0.2.2:2379 http://192.0.2.2:2379/metrics guessed"},
		},
		"a list cannot lead to loopback, link-local addresses, other paths or plain HTTP": {
			asked: "https://192.0.2.2:2379",
			members: []string{
				"https://127.0.0.1:2380 https://127.0.0.1:10259",
				"https://169.254.0.1:2380 https://169.254.0.1:80",
				"https://192.0.2.3:2380 unix://etcd:2379",
				"https://192.0.2.4:2380", // never started
				"https://192.0.2.5:2380 https://user@192.0.2.5:2379/v3/kv/range?x",
				"https://192.0.2.6:2380 http://192.0.2.6:2379",
			},
			want: []string{
				"etcd/192.0.2.5:2379 192.0.2.5:2379 https://192.0.2.5:2379/metrics",
				"etcd/192.0.2.6:2379 192.0.2.6:2379 https://192.0.2.6:2379/metrics",
			},
		},
	} {
		s := service{own: entry{job: "etcd"}, httpPort: c.httpPort}
		if c.own != "" {
			s.own = entry{job: "etcd", instance: c.own, url: "own", local: true}
		}
		list := memberList{asked: parseURLs([]string{c.asked})[0], ownMember: c.ownMember}
		for _, m := range c.members {
			urls := strings.Fields(m)
			list.members = append(list.members, member{id: uint64(len(list.members)) + 1, peerURLs: urls[:1], clientURLs: urls[1:]})
		}
		var got []string
		for _, e := range plan([]service{s}, map[string]memberList{"etcd": list}, []string{"192.0.2.1"}) {
			line := fmt.Sprint(e.name, " ", e.instance, " ", e.url)
			if e.local {
				line += " local"
			}
			if e.guessed {
				line += " guessed"
			}
			got = append(got, line)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}
