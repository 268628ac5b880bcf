{{- $rules := .Files.Get "generated/rules.yaml" | fromYaml }}
{{- $name := include "scalerbinding.fullname" . }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" (include "scalerbinding.serviceAccount" .) "namespace" .Release.Namespace) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "scalerbinding.clusterMetadata" (list . "manager") | nindent 2 }}
rules: {{- toYaml $rules.cluster | nindent 0 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "scalerbinding.clusterMetadata" (list . "manager") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-manager}
subjects: {{- toYaml $subjects | nindent 0 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "scalerbinding.metadata" (list . "leader-election") | nindent 2 }}
rules: {{- toYaml $rules.namespace | nindent 0 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "scalerbinding.metadata" (list . "leader-election") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-leader-election}
subjects: {{- toYaml $subjects | nindent 0 }}
{{- range $role, $granted := $rules.users }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "scalerbinding.clusterMetadata" (list $ $role) | nindent 2 }}
rules: {{- toYaml $granted | nindent 0 }}
{{- end }}
