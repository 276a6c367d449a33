package mapping

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// boundByController marks a claim or a volume whose binding its author did not choose.
const boundByController = "pv.kubernetes.io/bound-by-controller"

// expectProtection allows for the finalizer that admission adds to a claim's or a volume's own.
func expectProtection(meta *metav1.ObjectMeta, m *mapper) {
	if meta == m.object.Meta && len(meta.Finalizers) > 0 {
		m.computes("metadata.finalizers")
	}
}

func tidyPersistentVolume(volume *corev1.PersistentVolume, m *mapper) {
	expectProtection(&volume.ObjectMeta, m)
	switch claim := volume.Spec.ClaimRef; {
	case m.serverAnnotations[boundByController] != "":
		volume.Spec.ClaimRef = nil
	case claim != nil:
		volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}
	}
}

// tidyClaim also serves the claim templates of a StatefulSet.
func tidyClaim(claim *corev1.PersistentVolumeClaim, m *mapper) {
	expectProtection(&claim.ObjectMeta, m)
	claim.TypeMeta, claim.Status = metav1.TypeMeta{}, corev1.PersistentVolumeClaimStatus{}
	if m.serverAnnotations[boundByController] != "" {
		claim.Spec.VolumeName = ""
	}
}

func adaptCSIDriver(driver *storagev1.CSIDriver, _ *mapper) {
	driver.Spec.AttachRequired = cmp.Or(driver.Spec.AttachRequired, fields.FixedDefault[*bool]("storage.CSIDriverSpec.attachRequired"))
}
