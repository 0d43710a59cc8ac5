package score

import "testing"

func TestContrastIsNotBadExposure(t *testing.T) {
	contrast, burnt, dark := exposure(&[256]int{0: 1, 255: 1}), exposure(&[256]int{120: 1, 255: 1}), exposure(&[256]int{0: 1, 120: 1})
	if contrast < 0.95 || burnt > 0.5 || dark > 0.5 {
		t.Errorf("black and white %.2f, half burnt out %.2f, half black %.2f", contrast, burnt, dark)
	}
}
