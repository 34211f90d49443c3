package hardware

import (
	"testing"

	"tokscope/internal/model/record"
)

func TestALaterLoadHasTheNameOfItsDevice(t *testing.T) {
	first := &record.Setup{Devices: []record.Device{{ID: "CUDA0", Name: "RTX A5000"}, {ID: "CUDA1", Name: "RTX 3060"}}}
	later := &record.Setup{Devices: []record.Device{{ID: "CUDA1"}}}
	other := &record.Setup{Devices: []record.Device{{ID: "Vulkan0"}}}
	setups := []*record.Setup{first, {}, later, other}
	if got := foundDevices(later, setups); len(got) != 1 || got[0].Name != "RTX 3060" {
		t.Errorf("the later load has %v", got)
	}
	if got := foundDevices(other, setups); got[0].Name != "" {
		t.Errorf("another backend's device is named %s", got[0].Name)
	}
}
