package launch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/place"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// jobName is the same for every delivery of a task, so that the second adopts the first one's Job.
func jobName(t pipeline.Task) string { return fmt.Sprintf("run-%s-%d", t.Batch.Batch, t.Attempt()) }

// newJob holds no task token, no secret and nothing that a buyer or a supplier wrote.
func newJob(env pipeline.Env, t pipeline.Task) (*batchv1.Job, error) {
	cpu, cpuErr := resource.ParseQuantity(env.CPU)
	memory, memoryErr := resource.ParseQuantity(env.Memory)
	if err := errors.Join(cpuErr, memoryErr); err != nil {
		return nil, fmt.Errorf("the worker's cpu %q or memory %q is not a Kubernetes quantity: %w", env.CPU, env.Memory, err)
	}
	size := corev1.ResourceList{corev1.ResourceCPU: cpu, corev1.ResourceMemory: memory} // these size the VM too
	container := func(name, mode string, uid int64, privileged bool) corev1.Container {
		return corev1.Container{
			Name: name, Image: env.Image, ImagePullPolicy: corev1.PullIfNotPresent,
			Command: []string{deployment.WorkerPath, mode}, Env: variables(env),
			Resources:                corev1.ResourceRequirements{Requests: size, Limits: size},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			SecurityContext: &corev1.SecurityContext{
				RunAsUser: &uid, RunAsGroup: &uid, RunAsNonRoot: new(uid != 0), Privileged: &privileged, ReadOnlyRootFilesystem: new(true),
			},
		}
	}
	prepare := container(deployment.InitContainer, deployment.ModeInit, 0, true)
	nodes := map[string]string{corev1.LabelArchStable: deployment.GuestArchitecture}
	if env.NoVM { // the kernel is the node's, so the step is not even given the means to write to it
		prepare = container(deployment.InitContainer, deployment.ModeInit, deployment.WorkerUID, false)
		nodes = nil
	}
	// Privilege only unmasks /proc, without which bubblewrap cannot mount a private one.
	worker := container(deployment.WorkerContainer, deployment.ModeWork, deployment.WorkerUID, true)
	worker.VolumeMounts = []corev1.VolumeMount{{Name: "tmp", MountPath: "/tmp"}}

	labels := map[string]string{
		deployment.NameLabel:    deployment.WorkerName,
		deployment.TenantLabel:  strings.TrimRight(string(t.Batch.Tenant), "-"), // a label cannot end in a hyphen
		deployment.BatchLabel:   string(t.Batch.Batch),
		deployment.AttemptLabel: strconv.Itoa(t.Attempt()),
	}
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: jobName(t), Labels: labels},
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(0)), // the state machine counts the attempts
			PodReplacementPolicy:    new(batchv1.Failed),
			ActiveDeadlineSeconds:   new(int64(env.Timers.Job.Seconds())),
			TTLSecondsAfterFinished: new(int32(env.Timers.JobTTL.Seconds())),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: map[string]string{"karpenter.sh/do-not-disrupt": "true"}},
				Spec: corev1.PodSpec{
					RuntimeClassName:              new(deployment.RuntimeClass),
					NodeSelector:                  nodes,
					SchedulingGates:               []corev1.PodSchedulingGate{{Name: place.Gate}},
					ServiceAccountName:            deployment.ServiceAccount,
					AutomountServiceAccountToken:  new(false),
					EnableServiceLinks:            new(false),
					RestartPolicy:                 corev1.RestartPolicyNever,
					TerminationGracePeriodSeconds: new(int64(1)), // a stopped worker has nothing to save
					InitContainers:                []corev1.Container{prepare},
					Containers:                    []corev1.Container{worker},
					Volumes:                       []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
				},
			},
		},
	}, nil
}

func variables(env pipeline.Env) []corev1.EnvVar {
	values := env.Environment(deployment.Worker)
	values["AWS_REGION"], values["AWS_EC2_METADATA_DISABLED"] = env.AWS.Region, "true"
	all := []corev1.EnvVar{{Name: deployment.PodUIDVariable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.uid"}}}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, corev1.EnvVar{Name: name, Value: values[name]})
	}
	return all
}
