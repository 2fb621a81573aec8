package relay

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	memberListTimeout  = 2 * time.Second
	maxMemberListBytes = 1 << 20
	// grpcPrefixBytes precede a message: one says whether it is compressed, four give its length.
	grpcPrefixBytes = 5
)

var errMalformedList = errors.New("the answer is no member list")

// memberList is one member's view of its etcd cluster.
type memberList struct {
	asked     *url.URL
	responder uint64
	ownMember uint64 // the last to answer at an address of the relay's own member
	members   []member
	current   bool // the last attempt to read it worked
}

type member struct {
	id                   uint64
	peerURLs, clientURLs []string
	learner              bool
}

// listMembers makes the relay's only gRPC call. Its request is empty, which
// means "not linearizable", so that it is answered without quorum.
//
// Made by hand, the call obeys client's rules, no code that could read or write
// etcd's data is linked in, and no exporter pays for gRPC's memory.
func listMembers(ctx context.Context, c *client, address *url.URL) (memberList, error) {
	ctx, cancel := context.WithTimeout(ctx, memberListTimeout)
	defer cancel()
	method := url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/etcdserverpb.Cluster/MemberList"}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, method.String(), bytes.NewReader(make([]byte, grpcPrefixBytes)))
	if err != nil {
		return memberList{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	response, err := c.do(request)
	if err != nil {
		return memberList{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return memberList{}, statusError(response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMemberListBytes))
	if err != nil {
		return memberList{}, err
	}
	field := func(name string) string { return cmp.Or(response.Trailer.Get(name), response.Header.Get(name)) }
	if status := field("Grpc-Status"); status != "0" {
		return memberList{}, fmt.Errorf("gRPC status %q: %s", status, field("Grpc-Message"))
	}
	list, err := decodeMemberList(body)
	list.asked = address
	return list, err
}

// decodeMemberList reads a framed etcdserverpb.MemberListResponse.
func decodeMemberList(frame []byte) (list memberList, err error) {
	if len(frame) < grpcPrefixBytes || frame[0] != 0 || int64(binary.BigEndian.Uint32(frame[1:])) != int64(len(frame)-grpcPrefixBytes) {
		return list, errMalformedList
	}
	const (
		responseHeader, responseMembers            = 1, 2
		headerMemberID                             = 2
		memberID, memberPeerURLs, memberClientURLs = 1, 3, 4
		memberIsLearner                            = 5
	)
	var d decoder
	response := d.decode(frame[grpcPrefixBytes:])
	for _, header := range response.strings[responseHeader] {
		list.responder = d.decode([]byte(header)).numbers[headerMemberID]
	}
	for _, encoded := range response.strings[responseMembers] {
		m := d.decode([]byte(encoded))
		list.members = append(list.members, member{m.numbers[memberID], m.strings[memberPeerURLs], m.strings[memberClientURLs], m.numbers[memberIsLearner] != 0})
	}
	if d.malformed || len(list.members) == 0 {
		return memberList{}, errMalformedList
	}
	return list, nil
}

// message is a protobuf message, by field number. Nested ones are among its strings.
type message struct {
	numbers map[protowire.Number]uint64
	strings map[protowire.Number][]string
}

type decoder struct{ malformed bool }

func (d *decoder) decode(data []byte) message {
	m := message{map[protowire.Number]uint64{}, map[protowire.Number][]string{}}
	for len(data) > 0 {
		field, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			d.malformed = true
			break
		}
		_, _, tagLength := protowire.ConsumeTag(data)
		if value := data[tagLength:length]; kind == protowire.VarintType {
			m.numbers[field], _ = protowire.ConsumeVarint(value)
		} else if kind == protowire.BytesType {
			text, _ := protowire.ConsumeString(value)
			m.strings[field] = append(m.strings[field], text)
		}
		data = data[length:]
	}
	return m
}
