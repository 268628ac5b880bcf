# OLM v1 installs the bundle as this ServiceAccount. The operator does not use it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scalerbinding-installer
  namespace: scalerbinding-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scalerbinding-installer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scalerbinding-installer}
subjects:
- {kind: ServiceAccount, name: scalerbinding-installer, namespace: scalerbinding-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scalerbinding-installer
  namespace: scalerbinding-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalerbinding-installer}
subjects:
- {kind: ServiceAccount, name: scalerbinding-installer, namespace: scalerbinding-system}
