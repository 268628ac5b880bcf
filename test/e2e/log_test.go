package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// These start the messages of the writes whose order is fixed.
const (
	addedFinalizer   = "Added the finalizer"
	marked           = "Marked the pool"
	claimed          = "Claimed the pool"
	tagged           = "Tagged the group"
	installed        = "Installed the scaler"
	imported         = "Imported the pool"
	savedAutoscaler  = "Noted how the cloud's autoscaler is set"
	setAutoscaler    = "Set the cloud's autoscaler"
	mirrored         = "Copied the group's size"
	uninstalled      = "Uninstalled the scaler"
	untagged         = "Removed the capacity tags"
	resetAutoscaler  = "Gave the cloud's autoscaler its earlier bounds"
	handedBack       = "Handed the pool back"
	removedFinalizer = "Removed the finalizer"
)

// story has a life cycle's messages, up to the restart and after it.
type story struct{ bind, rest []string }

// loggedWrite is a line of the operator's log.
type loggedWrite struct {
	Msg, Object, Cluster, Binding, Pool string
	Bindings, Pools, Changes            []string
}

func (w loggedWrite) isStatus() bool { return w.Msg == "Updated the binding's status" }

// loggedSince returns a function that lists the writes for the spec's cluster that are logged from now on. Each manager
// of a test bed appends to the same file, so it spans restarts.
func loggedSince() func() []loggedWrite {
	GinkgoHelper()
	file := bed.Operator.Log
	read := func() []byte {
		text := must(os.ReadFile(file))
		// The last line may be half written.
		return text[:bytes.LastIndexByte(text, '\n')+1]
	}
	before := read()
	return func() (writes []loggedWrite) {
		GinkgoHelper()
		added, appended := bytes.CutPrefix(read(), before)
		Expect(appended && bed.Operator.Log == file).To(BeTrue(), "the log has been replaced")
		for line := range bytes.Lines(added) {
			if bytes.Contains(line, []byte(cluster.Name)) && bytes.Contains(line, []byte(`"changes":`)) {
				var write loggedWrite
				Expect(json.Unmarshal(line, &write)).To(Succeed())
				writes = append(writes, write)
			}
		}
		return writes
	}
}

// lifeLog is what is logged and audited of the binding named web, from some moment on.
type lifeLog struct {
	pool   *testbed.Pool
	logged func() []loggedWrite
	// audited is how many writes the audit log had by then.
	audited int
}

func followLog(pool *testbed.Pool) lifeLog {
	GinkgoHelper()
	return lifeLog{pool: pool, logged: loggedSince(), audited: len(must(bed.Management.AcceptedOperatorWrites()))}
}

// expectStory shows, once the binding has gone, that the log alone says what was done to the pool.
func (l lifeLog) expectStory(expected []string) {
	GinkgoHelper()
	// A line follows its write, so the last may be yet to come.
	Eventually(func() []string { return l.firstOf(expected) }).Should(Equal(expected))
	Eventually(l.matchesAudit).Should(Succeed())

	var changes []string
	name, pool := cluster.Name+"/web", l.pool.Object().GetKind()+"/web"
	for _, write := range l.logged() {
		if changes = append(changes, write.Changes...); write.isStatus() {
			continue
		}
		Expect(write.Changes).NotTo(BeEmpty(), write.Msg)
		Expect(write).To(Or(
			And(HaveField("Binding", name), HaveField("Pool", pool)),
			And(HaveField("Bindings", ConsistOf(name)), HaveField("Pools", ConsistOf(pool)))))
	}
	// Where the operator does not write the size itself, the status has it.
	Expect(changes).To(ContainElement(MatchRegexp(`^(spec\.)?replicas: [23] -> 4$`)))
}

// firstOf puts those of the messages that were logged in the order in which they first were.
func (l lifeLog) firstOf(messages []string) (found []string) {
	for _, write := range l.logged() {
		for _, message := range messages {
			if strings.HasPrefix(write.Msg, message) && !slices.Contains(found, message) {
				found = append(found, message)
			}
		}
	}
	return found
}

// matchesAudit counts the writes to the pool and to the binding, status included.
func (l lifeLog) matchesAudit(g Gomega) {
	logged, audited := l.logged(), must(bed.Management.AcceptedOperatorWrites())[l.audited:]
	for _, kind := range []string{l.pool.Object().GetKind(), "ScalerBinding"} {
		path := "/namespaces/" + cluster.Name + "/" + strings.ToLower(kind) + "s/web"
		made := slices.DeleteFunc(slices.Clone(audited), func(write string) bool {
			return !strings.HasSuffix(strings.TrimSuffix(write, "/status"), path)
		})
		told := slices.DeleteFunc(slices.Clone(logged), func(write loggedWrite) bool {
			return write.Object != kind+" "+cluster.Name+"/web"
		})
		g.Expect(made).NotTo(BeEmpty())
		g.Expect(told).To(HaveLen(len(made)), "the API server accepted %q", made)
	}
}
