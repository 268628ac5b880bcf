# Roles for people and tools. The operator does not use them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: viewer
rules:
- apiGroups: [scalerbinding.dev]
  resources: [clusterscalerprofiles, scalerbindings, scalerbindingsets, scalerprofiles]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: binding-editor
rules:
- apiGroups: [scalerbinding.dev]
  resources: [scalerbindings]
  verbs: [create, delete, get, list, patch, update, watch]
- apiGroups: [scalerbinding.dev]
  resources: [clusterscalerprofiles, scalerbindingsets, scalerprofiles]
  verbs: [get, list, watch]
---
# A profile chooses the scaler's image, so this amounts to admin rights in the namespace's workload clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: profile-editor
rules:
- apiGroups: [scalerbinding.dev]
  resources: [scalerprofiles]
  verbs: [create, delete, get, list, patch, update, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: metrics-reader
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
