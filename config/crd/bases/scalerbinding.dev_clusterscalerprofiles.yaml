---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    clusterctl.cluster.x-k8s.io: ""
    clusterctl.cluster.x-k8s.io/move: ""
  name: clusterscalerprofiles.scalerbinding.dev
spec:
  group: scalerbinding.dev
  names:
    categories:
    - cluster-api
    kind: ClusterScalerProfile
    listKind: ClusterScalerProfileList
    plural: clusterscalerprofiles
    singular: clusterscalerprofile
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.profile.freeze
      name: Freeze
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterScalerProfile says how scalers run in many Clusters, in any namespace. It chooses their images and
          credentials, so only an admin of the management cluster should write one.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says how scalers run, and in which Clusters.
            properties:
              clusterSelector:
                description: clusterSelector picks Clusters by their labels. Write
                  {} for all.
                properties:
                  matchExpressions:
                    description: matchExpressions are requirements that an object's
                      labels must meet.
                    items:
                      description: LabelSelectorRequirement is a requirement on one
                        label.
                      properties:
                        key:
                          description: key of the label.
                          maxLength: 317
                          minLength: 1
                          pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: operator says how the label relates to the
                            values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: values are for In and NotIn.
                          items:
                            description: LabelValue is the value of a Kubernetes label
                              or taint.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values, and Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a Kubernetes label or
                        taint.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: matchLabels are labels that an object must have.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a label key, such as team or example.com/team
                      rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                type: object
                x-kubernetes-map-type: atomic
              namespaceSelector:
                description: namespaceSelector limits the profile to Clusters in namespaces
                  with these labels. Unset, it picks all.
                properties:
                  matchExpressions:
                    description: matchExpressions are requirements that an object's
                      labels must meet.
                    items:
                      description: LabelSelectorRequirement is a requirement on one
                        label.
                      properties:
                        key:
                          description: key of the label.
                          maxLength: 317
                          minLength: 1
                          pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        operator:
                          description: operator says how the label relates to the
                            values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: values are for In and NotIn.
                          items:
                            description: LabelValue is the value of a Kubernetes label
                              or taint.
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values, and Exists and DoesNotExist
                          take none
                        rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                          && size(self.values) > 0)
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      description: LabelValue is the value of a Kubernetes label or
                        taint.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: matchLabels are labels that an object must have.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: each key must be a label key, such as team or example.com/team
                      rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                type: object
                x-kubernetes-map-type: atomic
              profile:
                description: |-
                  profile is one layer of settings. The matching ClusterScalerProfiles merge in name order, and then the binding's
                  ScalerProfile. `${cluster.name}`, `${cluster.namespace}`, `${cluster.labels.KEY}` and `${cluster.annotations.KEY}`
                  are replaced in secretRef, clusterIdentifier, and the values of serviceAccountAnnotations, podLabels and env.
                  Secrets are in the Cluster's namespace.
                properties:
                  clusterAutoscaler:
                    description: clusterAutoscaler says how cluster-autoscaler runs.
                    properties:
                      azureUserAssignedIdentityID:
                        description: |-
                          azureUserAssignedIdentityID is the client id of the managed identity to use on Azure, where its node has several.
                          It applies when credentials name neither a Secret nor a workload identity.
                        maxLength: 512
                        type: string
                      balanceSimilarNodeGroups:
                        description: balanceSimilarNodeGroups keeps pools with the
                          same kind of node at the same size.
                        type: boolean
                      credentials:
                        description: credentials say how the scaler signs in to its
                          cloud. Unset, it uses its node's own.
                        properties:
                          podLabels:
                            additionalProperties:
                              description: LabelValue is the value of a Kubernetes
                                label or taint.
                              maxLength: 1024
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$|\$\{
                              type: string
                              x-kubernetes-validations:
                              - message: may not be more than 63 characters
                                rule: self.contains('${') || size(self) <= 63
                            description: podLabels go on the scaler's pod, for identity
                              systems that select pods by label.
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: the operator sets app.kubernetes.io/name and
                                the scalerbinding.dev labels itself; remove them
                              rule: self.all(k, !k.startsWith('scalerbinding.dev/')
                                && k != 'app.kubernetes.io/name')
                            - message: each key must be a label key, such as team
                                or example.com/team
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          secretRef:
                            description: |-
                              secretRef names a Secret in the profile's namespace. Only the keys that the scaler needs are copied to where it
                              runs: for AWS, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if present, AWS_SESSION_TOKEN; for Azure,
                              ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET; in ClusterAPI mode, none.
                            properties:
                              name:
                                description: name of the object.
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$|\$\{
                                type: string
                                x-kubernetes-validations:
                                - message: may not be more than 253 characters
                                  rule: self.contains('${') || size(self) <= 253
                            required:
                            - name
                            type: object
                          serviceAccountAnnotations:
                            additionalProperties:
                              description: AnnotationValue is the value of a Kubernetes
                                annotation.
                              maxLength: 2048
                              type: string
                            description: serviceAccountAnnotations go on the scaler's
                              ServiceAccount, such as eks.amazonaws.com/role-arn.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be an annotation key, such as
                                eks.amazonaws.com/role-arn
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                            - message: Helm's own annotations cannot be set; remove
                                them
                              rule: self.all(k, !k.startsWith('helm.sh/') && !k.startsWith('meta.helm.sh/'))
                        type: object
                      expander:
                        description: expander chooses among the pools of equal priority
                          that fit a pending pod. It defaults to least-waste.
                        enum:
                        - least-waste
                        - least-nodes
                        - most-pods
                        - random
                        type: string
                      extraArgs:
                        description: |-
                          extraArgs are further flags, each as --name or --name=value. They cannot replace a flag that the operator sets,
                          or one that has a field here.
                        items:
                          maxLength: 1024
                          type: string
                          x-kubernetes-validations:
                          - message: write each argument as --name or --name=value
                            rule: self.matches('^--[a-z0-9][a-z0-9-]*(=.*)?$')
                          - message: the operator sets this flag itself; remove it
                            rule: '!self.matches(''^--(nodes|node-group-auto-discovery|cloud-provider|cloud-config|clusterapi-cloud-config-authoritative|kubeconfig|kubernetes|namespace|address|write-status-configmap|status-config-map-name|leader-elect|leader-elect-resource-[a-z]+|enforce-node-group-min-size|cordon-node-before-terminating)(=|$)'')'
                          - message: this flag has a field of its own under clusterAutoscaler;
                              set that instead
                            rule: '!self.matches(''^--(expander|scan-interval|scale-down-unneeded-time|scale-down-delay-after-add|scale-down-utilization-threshold|max-node-provision-time|balance-similar-node-groups|skip-nodes-with-local-storage|skip-nodes-with-system-pods|startup-taint|ignore-taint)(=|$)'')'
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      image:
                        description: image replaces the scaler's default image. Without
                          a tag or digest it gets the default image's tag.
                        maxLength: 512
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9._:/@]*$
                        type: string
                      maxNodeProvisionTime:
                        description: maxNodeProvisionTime is how long a new instance
                          has to become a node.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      resources:
                        description: resources replace the container's default requests
                          and limits.
                        properties:
                          limits:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: limits of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          requests:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: requests of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                        type: object
                      scaleDownDelayAfterAdd:
                        description: scaleDownDelayAfterAdd is how long after a scale-up
                          no node is removed.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      scaleDownUnneededTime:
                        description: scaleDownUnneededTime is how long a node must
                          be unneeded before it is removed.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                      scaleDownUtilizationThreshold:
                        description: scaleDownUtilizationThreshold is the percentage
                          of a node's cpu and memory under which it may be removed.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      scanInterval:
                        description: scanInterval is the time between the autoscaler's
                          loops.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                        x-kubernetes-validations:
                        - message: scanInterval must be from 1s to 5m
                          rule: duration(self) >= duration('1s') && duration(self)
                            <= duration('5m')
                      skipNodesWithLocalStorage:
                        description: skipNodesWithLocalStorage keeps every node that
                          runs a pod with an emptyDir or hostPath volume.
                        type: boolean
                      skipNodesWithSystemPods:
                        description: skipNodesWithSystemPods keeps every node that
                          runs a kube-system pod, DaemonSets aside.
                        type: boolean
                      startupTaints:
                        description: |-
                          startupTaints are the keys of taints that a node loses once it has started. They are never published as part of
                          a pool's capacity. Keys that end in /agent-not-ready or /uninitialized need not be listed.
                        items:
                          description: LabelKey is the key of a Kubernetes label or
                            taint, such as team or example.com/team.
                          maxLength: 317
                          minLength: 1
                          pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          type: string
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  escalator:
                    description: escalator says how escalator runs.
                    properties:
                      credentials:
                        description: credentials say how the scaler signs in to its
                          cloud. Unset, it uses its node's own.
                        properties:
                          podLabels:
                            additionalProperties:
                              description: LabelValue is the value of a Kubernetes
                                label or taint.
                              maxLength: 1024
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$|\$\{
                              type: string
                              x-kubernetes-validations:
                              - message: may not be more than 63 characters
                                rule: self.contains('${') || size(self) <= 63
                            description: podLabels go on the scaler's pod, for identity
                              systems that select pods by label.
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: the operator sets app.kubernetes.io/name and
                                the scalerbinding.dev labels itself; remove them
                              rule: self.all(k, !k.startsWith('scalerbinding.dev/')
                                && k != 'app.kubernetes.io/name')
                            - message: each key must be a label key, such as team
                                or example.com/team
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          secretRef:
                            description: |-
                              secretRef names a Secret in the profile's namespace. Only the keys that the scaler needs are copied to where it
                              runs: for AWS, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if present, AWS_SESSION_TOKEN; for Azure,
                              ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET; in ClusterAPI mode, none.
                            properties:
                              name:
                                description: name of the object.
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$|\$\{
                                type: string
                                x-kubernetes-validations:
                                - message: may not be more than 253 characters
                                  rule: self.contains('${') || size(self) <= 253
                            required:
                            - name
                            type: object
                          serviceAccountAnnotations:
                            additionalProperties:
                              description: AnnotationValue is the value of a Kubernetes
                                annotation.
                              maxLength: 2048
                              type: string
                            description: serviceAccountAnnotations go on the scaler's
                              ServiceAccount, such as eks.amazonaws.com/role-arn.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be an annotation key, such as
                                eks.amazonaws.com/role-arn
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                            - message: Helm's own annotations cannot be set; remove
                                them
                              rule: self.all(k, !k.startsWith('helm.sh/') && !k.startsWith('meta.helm.sh/'))
                        type: object
                      image:
                        description: image replaces the scaler's default image. Without
                          a tag or digest it gets the default image's tag.
                        maxLength: 512
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9._:/@]*$
                        type: string
                      resources:
                        description: resources replace the container's default requests
                          and limits.
                        properties:
                          limits:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: limits of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          requests:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: requests of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                        type: object
                      scanInterval:
                        description: scanInterval is the time between escalator's
                          loops. It defaults to 1m.
                        maxLength: 32
                        pattern: ^([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,3}$
                        type: string
                        x-kubernetes-validations:
                        - message: scanInterval must be at least 1s
                          rule: duration(self) >= duration('1s')
                    type: object
                  freeze:
                    description: |-
                      freeze holds every pool that uses the profile at its size, as a binding's freeze does. No other layer can undo
                      it. A binding whose scaler cannot be frozen goes on scaling, and says so.
                    type: boolean
                  imagePullSecrets:
                    description: imagePullSecrets name Secrets in the namespace where
                      the scaler runs. They are not copied there.
                    items:
                      description: LocalReference names an object in the same namespace.
                      properties:
                        name:
                          description: name of the object.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  namespace:
                    description: |-
                      namespace in the workload cluster holds the scaler, or with placement Management its lease and status. It is
                      created if it is missing, and defaults to kube-system.
                    maxLength: 63
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  placement:
                    description: |-
                      placement is the cluster that the scaler runs in. Unset, it follows the mode: Workload for Cloud, and Management,
                      the only choice, for ClusterAPI.
                    enum:
                    - Workload
                    - Management
                    type: string
                  registryMirror:
                    description: registryMirror replaces the registry host of each
                      scaler's default image, such as mirror.example.com/k8s.
                    maxLength: 253
                    pattern: ^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*)*/?$
                    type: string
                  scheduling:
                    description: scheduling places the scaler's pod.
                    properties:
                      nodeSelector:
                        additionalProperties:
                          description: LabelValue is the value of a Kubernetes label
                            or taint.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                          type: string
                        description: nodeSelector limits the pod to nodes with these
                          labels.
                        maxProperties: 64
                        type: object
                        x-kubernetes-validations:
                        - message: each key must be a label key, such as team or example.com/team
                          rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                      priorityClassName:
                        description: priorityClassName of the pod. In a workload cluster
                          it defaults to system-cluster-critical.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      tolerations:
                        description: tolerations are added to the pod's own.
                        items:
                          description: Toleration lets a scaler's pod run on a tainted
                            node.
                          properties:
                            effect:
                              description: effect of the taint. Unset, it matches
                                every effect.
                              enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                              type: string
                            key:
                              description: key of the taint. Unset, with operator
                                Exists, it matches every taint.
                              maxLength: 317
                              minLength: 1
                              pattern: ^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              type: string
                            operator:
                              description: operator is Equal unless set.
                              enum:
                              - Equal
                              - Exists
                              type: string
                            tolerationSeconds:
                              description: tolerationSeconds is how long the pod stays
                                on a node that gains a NoExecute taint.
                              format: int64
                              type: integer
                            value:
                              description: value of the taint.
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                              type: string
                          type: object
                          x-kubernetes-validations:
                          - message: operator Exists takes no value, and operator
                              Equal needs a key
                            rule: 'has(self.operator) && self.operator == ''Exists''
                              ? !has(self.value) || size(self.value) == 0 : has(self.key)'
                          - message: tolerationSeconds needs effect NoExecute
                            rule: '!has(self.tolerationSeconds) || (has(self.effect)
                              && self.effect == ''NoExecute'')'
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  spot:
                    description: spot says how Spot Ocean's agent runs.
                    properties:
                      clusterIdentifier:
                        description: |-
                          clusterIdentifier is the Ocean cluster's controllerClusterId. It defaults to the Cluster's name. No two clusters
                          may use the same one.
                        maxLength: 1024
                        minLength: 1
                        type: string
                        x-kubernetes-validations:
                        - message: may not be more than 256 characters
                          rule: self.contains('${') || size(self) <= 256
                      credentials:
                        description: credentials say how the scaler signs in to its
                          cloud. Unset, it uses its node's own.
                        properties:
                          podLabels:
                            additionalProperties:
                              description: LabelValue is the value of a Kubernetes
                                label or taint.
                              maxLength: 1024
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$|\$\{
                              type: string
                              x-kubernetes-validations:
                              - message: may not be more than 63 characters
                                rule: self.contains('${') || size(self) <= 63
                            description: podLabels go on the scaler's pod, for identity
                              systems that select pods by label.
                            maxProperties: 64
                            type: object
                            x-kubernetes-validations:
                            - message: the operator sets app.kubernetes.io/name and
                                the scalerbinding.dev labels itself; remove them
                              rule: self.all(k, !k.startsWith('scalerbinding.dev/')
                                && k != 'app.kubernetes.io/name')
                            - message: each key must be a label key, such as team
                                or example.com/team
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          secretRef:
                            description: |-
                              secretRef names a Secret in the profile's namespace. Only the keys that the scaler needs are copied to where it
                              runs: for AWS, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, if present, AWS_SESSION_TOKEN; for Azure,
                              ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET; in ClusterAPI mode, none.
                            properties:
                              name:
                                description: name of the object.
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$|\$\{
                                type: string
                                x-kubernetes-validations:
                                - message: may not be more than 253 characters
                                  rule: self.contains('${') || size(self) <= 253
                            required:
                            - name
                            type: object
                          serviceAccountAnnotations:
                            additionalProperties:
                              description: AnnotationValue is the value of a Kubernetes
                                annotation.
                              maxLength: 2048
                              type: string
                            description: serviceAccountAnnotations go on the scaler's
                              ServiceAccount, such as eks.amazonaws.com/role-arn.
                            maxProperties: 16
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be an annotation key, such as
                                eks.amazonaws.com/role-arn
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                            - message: Helm's own annotations cannot be set; remove
                                them
                              rule: self.all(k, !k.startsWith('helm.sh/') && !k.startsWith('meta.helm.sh/'))
                        type: object
                      image:
                        description: image replaces the scaler's default image. Without
                          a tag or digest it gets the default image's tag.
                        maxLength: 512
                        pattern: ^[A-Za-z0-9][-A-Za-z0-9._:/@]*$
                        type: string
                      resources:
                        description: resources replace the container's default requests
                          and limits.
                        properties:
                          limits:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: limits of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                          requests:
                            additionalProperties:
                              description: Quantity is an amount of a resource, such
                                as 4, 500m or 16Gi. It is never negative and has no
                                exponent.
                              maxLength: 32
                              pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGTP]|[KMGTP]i)?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                              - message: a quantity cannot be negative
                                rule: type(self) in [string] || self >= 0
                            description: requests of the container.
                            maxProperties: 32
                            type: object
                            x-kubernetes-validations:
                            - message: each key must be a resource name, such as cpu
                                or example.com/device
                              rule: self.all(k, k.size() <= 317 && k.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))
                        type: object
                    type: object
                type: object
            required:
            - clusterSelector
            type: object
          status:
            description: status is what the operator last saw.
            properties:
              conditions:
                description: conditions say whether the profile is in force.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
