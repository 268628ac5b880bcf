{{ include "scaler.deployment" . }}
      containers:
      - {{- include "scaler.container" . | nindent 8 }}
        command: [/main]
        ports:
        - {name: metrics, containerPort: 8080}
        livenessProbe:
          httpGet: {path: /metrics, port: metrics}
          initialDelaySeconds: 15
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /metrics, port: metrics}
          periodSeconds: 5
          timeoutSeconds: 5
        volumeMounts:
        - {name: config, mountPath: /etc/escalator, readOnly: true}
        {{- if .Values.runtime.kubeconfigSecret }}
        - {name: kubeconfig, mountPath: /etc/workload, readOnly: true}
        {{- end }}
      volumes:
      - name: config
        configMap: {name: {{ toJson .Release.Name }}}
      {{- with .Values.runtime.kubeconfigSecret }}
      - name: kubeconfig
        secret: {secretName: {{ toJson . }}}
      {{- end }}
