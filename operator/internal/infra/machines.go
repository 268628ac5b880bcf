package infra

// MachineTemplate is the outline that Cluster API's contract gives every machine template.
type MachineTemplate[Spec any] struct {
	Spec struct {
		Template struct {
			Spec Spec `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		NodeInfo NodeInfo `json:"nodeInfo"`
	} `json:"status"`
}
