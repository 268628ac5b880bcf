// The autoscaler's core imports its CapacityBuffer API from a module that not every Go proxy serves. The test bed never
// turns that feature on, so this module declares just the names that the core needs in order to compile.
module k8s.io/autoscaler/cluster-autoscaler/apis

go 1.26.8
