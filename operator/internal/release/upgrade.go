package release

// upgrade says how a release differs from what this operator would render from the same record.
type upgrade struct {
	// compared is set once this process knows whether the revision that it found is outdated, or has replaced that.
	compared, outdated bool
	// pinned is set while the scaler keeps an image that is no longer the default.
	pinned bool
}

func (u upgrade) waits() bool { return u.outdated || u.pinned }

// TakeUpgradeTurn asks for one of the places of --upgrade-concurrency.
type TakeUpgradeTurn struct{ action }

// Record takes the answer. A release that gets none is woken when it does.
func (TakeUpgradeTurn) Record(f *Facts, granted bool) { f.upgradeTurn = &granted }

func pacesUpgrades(f *Facts, d *Decision) bool {
	return f.Operator != "" && !f.DryRun && d.record != nil && d.installed() && d.recordAt == d.rollout.setup.at
}

// pinImage returns the image to deploy. What only a new default has changed stays as it was until the cluster's turn,
// so that a change of pools does not carry it in. The image is from stored values, and so stays at their location.
func pinImage(f *Facts, d *Decision, image string) string {
	if d.upgrade.pinned = false; !pacesUpgrades(f, d) {
		return image
	}
	running := d.running()
	if trial := d.staging.Trial; d.onTrial() {
		// A stop must not wait for an image that may never start.
		if running = d.staging.Good; running == nil || d.stopAsked.IsZero() || trial.WorksSince != nil {
			return image
		}
	}
	if running.Image == image || running.Image == "" {
		return image
	}
	unchanged, err := f.scaler.Render(describe(f, &setup{Settings: running.Settings, at: d.recordAt}, d.pools...))
	if err != nil || unchanged.Values.Runtime.Image != image {
		return image
	}
	d.upgrade.pinned = !d.onTrial()
	return running.Image
}

// holdUpgrade leaves a release alone that only a new operator would change. The old chart is gone with the old
// operator, so any other change takes the new one along.
func holdUpgrade(f *Facts, d *Decision) bool {
	r, u := &d.rollout, &d.upgrade
	if !pacesUpgrades(f, d) || r.digest == d.found.Digest {
		u.compared, u.outdated = true, false
		return false
	}
	unchanged := d.found.Digest != "" && !r.stopOldPods && !d.found.StopsOldPods && same(r.values.Record, d.record)
	if unchanged && !u.compared {
		u.compared, u.outdated = true, true
	}
	return u.outdated && unchanged && !d.onTrial()
}
