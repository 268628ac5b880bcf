apiVersion: apps/v1
kind: Deployment
metadata:
  name: manager
  namespace: system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: scalerbinding
  template:
    metadata:
      labels:
        app.kubernetes.io/name: scalerbinding
    spec:
      serviceAccountName: manager
      # Long enough for a Helm action that is under way to finish.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: scalerbinding
      containers:
      - name: manager
        image: scalerbinding:dev
        command: [/manager]
        args:
        - --leader-elect
        - --metrics-bind-address=:8443
        - --health-probe-bind-address=:8081
        env:
        # The scalers' default images. They are here so that a bundle can list and pin them.
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_30
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.7
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_31
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.31.5
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_32
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.32.7
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_33
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.6
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_34
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.5
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_35
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.2
        - name: RELATED_IMAGE_CLUSTER_AUTOSCALER_1_36
          value: registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.1
        - name: RELATED_IMAGE_ESCALATOR
          value: ghcr.io/atlassian/escalator:v1.16.2
        - name: RELATED_IMAGE_PAUSE
          value: registry.k8s.io/pause:3.10
        - name: RELATED_IMAGE_SPOT_CONTROLLER
          value: us-docker.pkg.dev/spotit-today/container-labs/spotinst-kubernetes-controller:v2.3.0
        envFrom:
        # The operator's own AWS keys, for where it has no role.
        - secretRef: {name: scalerbinding-aws, optional: true}
        volumeMounts:
        - {name: azure-identity-token, mountPath: /var/run/secrets/azure/tokens, readOnly: true}
        ports:
        - {name: metrics, containerPort: 8443}
        - {name: probes, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          initialDelaySeconds: 15
          periodSeconds: 20
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
      volumes:
      # For a cluster whose Azure identity is a WorkloadIdentity. Azure's webhook knows this name, and adds no second one.
      - name: azure-identity-token
        projected:
          sources:
          - serviceAccountToken: {audience: "api://AzureADTokenExchange", expirationSeconds: 3600, path: azure-identity-token}
