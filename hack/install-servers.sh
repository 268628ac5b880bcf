#!/usr/bin/env bash
# Puts kube-apiserver, etcd, kubectl, kube-scheduler, kube-controller-manager, helm and moto_server in DIR/bin. The
# tests prefer those that are in KUBEBUILDER_ASSETS, if that is set.
set -euo pipefail

dir=$1
kubernetes=1.34
moto=5.1.22
rm -rf "$dir"

for conda in micromamba conda; do
  command -v "$conda" >/dev/null || continue
  packages=(kubernetes-helm=3 "moto=$moto" flask flask-cors "kubernetes-server=$kubernetes")
  if [[ -z ${KUBEBUILDER_ASSETS:-} ]]; then
    packages+=("kubernetes-client=$kubernetes" etcd)
  fi
  if "$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "${packages[@]}"; then
    exit 0
  fi
  echo "$conda could not install the test bed's servers; trying another way" >&2
  rm -rf "$dir"
done

command -v python3 >/dev/null || {
  echo "The test bed needs micromamba, conda or python3 on the PATH, to install moto." >&2
  exit 1
}
python3 -m venv "$dir"
"$dir/bin/pip" install --quiet "moto[server]==$moto"
GOBIN="$dir/bin" go install helm.sh/helm/v4/cmd/helm@v4.3.2
if [[ -z ${KUBEBUILDER_ASSETS:-} ]]; then
  assets=$(go -C hack/tools/envtest tool setup-envtest use "$kubernetes.x" --print path)
  ln -s "$assets"/{kube-apiserver,etcd,kubectl} "$dir/bin/"
fi
# Kubernetes publishes these two for Linux only, and envtest's set lacks them.
for server in kube-scheduler kube-controller-manager; do
  curl -fsSL -o "$dir/bin/$server" "https://dl.k8s.io/release/v$kubernetes.3/bin/linux/$(go env GOARCH)/$server"
  chmod +x "$dir/bin/$server"
done
