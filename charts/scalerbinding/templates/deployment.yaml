{{- $selector := include "scalerbinding.selector" . | fromYaml }}
{{- $storage := include "scalerbinding.storage" . | fromYaml }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "scalerbinding.metadata" (list . "manager") | nindent 2 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge dict $selector (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "scalerbinding.serviceAccount" . | quote }}
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- with $value }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
      {{- range . }}
      {{- $default := ternary dict (dict "labelSelector" (dict "matchLabels" $selector)) (hasKey . "labelSelector") }}
      {{- merge $default . | list | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with $storage.volumes }}
      volumes: {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
      - name: manager
        image: {{ include "scalerbinding.image" . | quote }}
        {{- with .Values.image.pullPolicy }}
        imagePullPolicy: {{ . }}
        {{- end }}
        command: [/manager]
        args:
        - --leader-elect
        - --metrics-bind-address=:8443
        - --health-probe-bind-address=:8081
        {{- with .Values.watchNamespace }}
        - --namespace={{ . }}
        {{- end }}
        {{- with .Values.watchFilter }}
        - --watch-filter={{ . }}
        {{- end }}
        {{- with .Values.extraArgs }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        env: {{- include "scalerbinding.env" . | nindent 8 }}
        {{- with .Values.envFrom }}
        envFrom: {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- with $storage.mounts }}
        volumeMounts: {{- toYaml . | nindent 8 }}
        {{- end }}
        ports:
        - {name: metrics, containerPort: 8443}
        - {name: probes, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          initialDelaySeconds: 15
          periodSeconds: 20
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
        {{- with .Values.resources }}
        resources: {{- toYaml . | nindent 10 }}
        {{- end }}
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
