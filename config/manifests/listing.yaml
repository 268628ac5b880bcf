# The hand-written part of the ClusterServiceVersion. `make bundle` adds the rest, and the chart shares some of this.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    description: Autoscales Cluster API pools with cluster-autoscaler, escalator, Spot Ocean, AKS, GKE or ROSA, from one small object.
    # The next level promises backups and restores of what the operator installs.
    capabilities: Seamless Upgrades
    categories: Cloud Provider
    # Set by hand at a release, so that the same source always gives the same bundle.
    createdAt: "2026-12-25T00:00:00Z"
    support: Community
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
spec:
  displayName: ScalerBinding
  provider: {name: ScalerBinding}
  maturity: alpha
  minKubeVersion: 1.30.0
  keywords: [autoscaling, cluster-api, cluster-autoscaler, escalator, machinepool, scale-from-zero]
  installModes:
  - {type: AllNamespaces, supported: true}
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  customresourcedefinitions:
    owned:
    - name: scalerbindings.scalerbinding.dev
      # Unless it is told the version, operator-sdk takes a rule for events.k8s.io to mean the removed v1beta1.
      resources:
      - {name: events.events.k8s.io, kind: Event, version: v1}
    - name: scalerbindingsets.scalerbinding.dev
      resources:
      - {name: scalerbindings.scalerbinding.dev, kind: ScalerBinding, version: v1alpha1}
  description: |
    ScalerBinding puts a Cluster API pool under an autoscaler, and hands it back, without costing you a node.

    ```yaml
    apiVersion: scalerbinding.dev/v1alpha1
    kind: ScalerBinding
    metadata: {name: gpu, namespace: prod}
    spec:
      poolRef: {name: gpu}
      scaler: cluster-autoscaler
    ```

    From that, the operator marks the pool as externally managed, works out what its nodes look like so that it can
    wake from zero, installs the scaler, and keeps `spec.replicas` equal to the cloud's size. Delete the binding, and
    the pool goes back to Cluster API at the size it has. A ScalerProfile can set the scaler's image, credentials and
    placement. A ScalerBindingSet makes a binding for each pool of a fleet that it selects by labels, and a
    ClusterScalerProfile gives their scalers layered settings.

    ### Pools and scalers

    | Pool | Scalers |
    |---|---|
    | AWS MachinePools, EKS node groups included | cluster-autoscaler, escalator, Spot Ocean |
    | Azure scale sets | cluster-autoscaler |
    | AKS, GKE and ROSA node pools | The service's own autoscaler |
    | MachineDeployments on OpenStack or any other provider | cluster-autoscaler |

    With `scaler: external`, a pool keeps a scaler that you run yourself. The operator then installs nothing, and does
    the rest.

    ### Before you install

    - Install this operator in the management cluster. It needs Cluster API 1.11 or later, which OLM does not install,
      and on AWS, CAPA 2.6 or later.
    - Workload clusters must run Kubernetes 1.30 or later.
    - The operator signs in to each cloud as the cluster's own identity. Where that is CAPA's controller identity, give
      it keys in a Secret named `scalerbinding-aws` in its namespace, or a role. It only reads and tags.
    - It can read Secrets in every namespace, since workload clusters' kubeconfigs are kept in them.

    ### Before you uninstall

    To hand the pools back to Cluster API, delete every ScalerBindingSet and then every ScalerBinding while the
    operator is still running. Otherwise the scalers go on as last configured, and the pools stay marked.
