package release

import (
	"sync"
	"time"

	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// Helm acts on one release, as helm.Release does.
type Helm interface {
	Last() (*helm.Revision, error)
	Install(spec *helm.Spec, labels map[string]string) error
	Apply(spec *helm.Spec, labels map[string]string) error
	Uninstall() error
}

// HelmOpener returns a handle on a release that need not exist.
type HelmOpener func(api *workload.API, namespace, name string) (Helm, error)

// RealHelm opens releases with Helm's SDK, and lets only so many actions run at once, since those take the memory.
func RealHelm(atOnce int) HelmOpener {
	turns := make(chan struct{}, atOnce)
	return func(api *workload.API, namespace, name string) (Helm, error) {
		release, err := helm.Open(api.Config, workload.Mapper, namespace, name)
		return takingTurns{Helm: release, turns: turns}, err
	}
}

// longestTurn keeps clusters that answer reads but hang on writes from holding every turn.
const longestTurn = 2 * time.Second

type takingTurns struct {
	Helm
	turns chan struct{}
}

func (t takingTurns) Install(spec *helm.Spec, labels map[string]string) error {
	return t.inTurn(func() error { return t.Helm.Install(spec, labels) })
}

func (t takingTurns) Apply(spec *helm.Spec, labels map[string]string) error {
	return t.inTurn(func() error { return t.Helm.Apply(spec, labels) })
}

func (t takingTurns) Uninstall() error { return t.inTurn(t.Helm.Uninstall) }

func (t takingTurns) inTurn(action func() error) error {
	t.turns <- struct{}{}
	yield := sync.OnceFunc(func() { <-t.turns })
	defer yield()
	defer time.AfterFunc(longestTurn, yield).Stop()
	return action()
}
