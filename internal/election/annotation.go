package election

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const leaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// FromEndpoints reads an Endpoints object.
func FromEndpoints(endpoints *kube.EndpointsObject) (Lock, bool) {
	if lock, ok := fromAnnotation(KindEndpoints, endpoints); ok {
		return lock, true
	}
	return withoutRecord(KindEndpoints, endpoints), true
}

// FromConfigMap reads a ConfigMap.
func FromConfigMap(configMap *corev1.ConfigMap) (Lock, bool) {
	if lock, ok := fromAnnotation(KindConfigMap, configMap); ok {
		return lock, true
	}
	if lock, ok := fromOwner(configMap); ok {
		return lock, true
	}
	return withoutRecord(KindConfigMap, configMap), true
}

// withoutRecord keeps an expected lock of another format, such as Patroni's, from being called missing.
func withoutRecord(kind Kind, object metav1.Object) Lock {
	lock := newLock(kind, object, "").unreadable("it holds no election record of a known format")
	lock.OnlyIfExpected = true
	return lock
}

// annotation is the union of what client-go, the Java clients, Python, .NET and Istio write.
type annotation struct {
	HolderIdentity       *string `json:"holderIdentity"`
	LeaseDurationSeconds seconds `json:"leaseDurationSeconds"`
	LeaseDuration        seconds `json:"leaseDuration"` // fabric8
	AcquireTime          instant `json:"acquireTime"`
	RenewTime            instant `json:"renewTime"`
	LeaderTransitions    *uint32 `json:"leaderTransitions"`
}

func fromAnnotation(kind Kind, object metav1.Object) (Lock, bool) {
	written := object.GetAnnotations()[leaderAnnotation]
	if compact := strings.Join(strings.Fields(written), ""); compact == "" || compact == "{}" {
		return Lock{}, false // some put an empty record on Endpoints only to keep the endpoints controller away
	}
	var a annotation
	err := json.Unmarshal([]byte(written), &a)
	if err == nil && a == (annotation{}) {
		err = errors.New("it has none of a record's keys")
	}
	if err != nil {
		return newLock(kind, object, "").unreadable("its annotation is no election record: " + err.Error()), true
	}
	identity := ""
	if a.HolderIdentity != nil {
		identity = *a.HolderIdentity
	}
	lock := newLock(kind, object, identity)
	lock.Duration = time.Duration(max(a.LeaseDurationSeconds, a.LeaseDuration))
	// With no zone, a time is off by hours. That is good enough to notice a
	// renewal or a lock left for days, but not to report as the start of a term.
	lock.Renewed = a.RenewTime.time
	if !a.AcquireTime.zoneless {
		lock.Acquired = a.AcquireTime.time
	}
	if a.LeaderTransitions != nil {
		lock.Transitions, lock.HasTransitions = int64(*a.LeaderTransitions), true
	}
	return lock.checked(), true
}

// seconds is a duration written as a number, a number in a string, or in ISO 8601.
type seconds time.Duration

var isoDuration = regexp.MustCompile(`^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$`)

func (s *seconds) UnmarshalJSON(data []byte) error {
	written := strings.Trim(string(data), `"`)
	if written == "null" {
		return nil
	}
	total, err := strconv.ParseFloat(written, 64)
	if parts := isoDuration.FindStringSubmatch(written); parts != nil {
		total, err = 0, nil
		for i, unit := range []float64{86400, 3600, 60, 1} {
			count, _ := strconv.ParseFloat(parts[i+1], 64) // a part left out is 0
			total += count * unit
		}
	}
	if err != nil || !(total >= 0 && total <= math.MaxInt32) {
		return fmt.Errorf("%.40q is no duration", written)
	}
	*s = seconds(total * float64(time.Second))
	return nil
}

// instant is a time in RFC 3339, or in Python's spelling, which has no zone and is read as UTC.
type instant struct {
	time     time.Time
	zoneless bool
}

func (i *instant) UnmarshalJSON(data []byte) error {
	written := strings.Trim(string(data), `"`)
	if written == "null" || written == "" {
		return nil
	}
	written = strings.Replace(written, " ", "T", 1)
	parsed, err := time.Parse(time.RFC3339, written)
	i.zoneless = err != nil
	if i.zoneless {
		parsed, err = time.Parse("2006-01-02T15:04:05", written)
		if err != nil {
			return fmt.Errorf("%.40q is no time", written)
		}
	}
	i.time = parsed.UTC()
	return nil
}
