apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: scalerbinding-system
namePrefix: scalerbinding-
labels:
- pairs:
    app.kubernetes.io/name: scalerbinding
resources:
- ../crd
- ../rbac
- ../manager
