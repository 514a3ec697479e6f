//go:build stack

package harness

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// This file is what EKS adds to Kubernetes: DescribeCluster, access entries and Pod Identity.

const (
	identityAudience = "pods.eks.amazonaws.com"
	identityDir      = "/var/run/secrets/pods.eks.amazonaws.com/serviceaccount"
	identityToken    = "eks-pod-identity-token"
)

type accessEntry struct {
	PrincipalArn     string
	KubernetesGroups []string
}

type association struct{ Namespace, ServiceAccount, RoleArn string }

func (s *Stack) describeCluster(w http.ResponseWriter, r *http.Request) {
	ca, err := os.ReadFile(s.KubeConfig.CAFile)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintf(w, `{"cluster":{"name":%q,"status":"ACTIVE","endpoint":%q,"certificateAuthority":{"data":%q}}}`,
		path.Base(r.URL.Path), s.KubeConfig.Host, base64.StdEncoding.EncodeToString(ca))
}

// authenticate gives the holder of an EKS token the groups of its role's access entry, and no others.
// It reads the token's access key, and does not check its signature.
func (s *Stack) authenticate(_ *http.Request, review *authenticationv1.TokenReview) error {
	encoded, isEKS := strings.CutPrefix(review.Spec.Token, "k8s-aws-v1.")
	address, err := base64.RawURLEncoding.DecodeString(encoded)
	if !isEKS || err != nil {
		return nil
	}
	presigned, err := http.NewRequest(http.MethodGet, string(address), nil) // read, never sent
	if err != nil {
		return err
	}
	p, service := s.signer(presigned)
	query := presigned.URL.Query()
	if p == nil || service != "sts" || query.Get("Action") != "GetCallerIdentity" || !strings.Contains(query.Get("X-Amz-SignedHeaders"), "x-k8s-aws-id") {
		return nil
	}
	for _, entry := range s.accessEntries {
		if entry.PrincipalArn == p.ARN {
			review.Status.Authenticated = true
			review.Status.User = authenticationv1.UserInfo{Username: p.Name, Groups: entry.KubernetesGroups}
		}
	}
	return nil
}

// EditPods changes each pod of a tenant as it is created, until t ends.
func (s *Stack) EditPods(t testing.TB, tenant run.Tenant, edit func(*corev1.PodSpec)) {
	s.podEdits.Store(string(tenant), edit)
	t.Cleanup(func() { s.podEdits.Delete(string(tenant)) })
}

// mutatePod gives a worker the variables and the token that Pod Identity would, and the stack's endpoint and CA.
func (s *Stack) mutatePod(_ *http.Request, review *admissionv1.AdmissionReview) error {
	var pod corev1.Pod
	if err := json.Unmarshal(review.Request.Object.Raw, &pod); err != nil {
		return err
	}
	if s.roleOf(review.Request.Namespace, pod.Spec.ServiceAccountName) != "" {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: identityToken, VolumeSource: corev1.VolumeSource{
			Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
				{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Audience: identityAudience, Path: identityToken}},
				{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "stack"}}},
			}},
		}})
		for i := range pod.Spec.Containers {
			c := &pod.Spec.Containers[i]
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: identityToken, MountPath: identityDir, ReadOnly: true})
			c.Env = append(c.Env,
				corev1.EnvVar{Name: "AWS_CONTAINER_CREDENTIALS_FULL_URI", Value: secureURL + "/_stack/credentials"},
				corev1.EnvVar{Name: "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", Value: path.Join(identityDir, identityToken)},
				corev1.EnvVar{Name: "AWS_ENDPOINT_URL", Value: frontURL},
				corev1.EnvVar{Name: "SSL_CERT_FILE", Value: path.Join(identityDir, "ca.crt")})
		}
	}
	if edit, ok := s.podEdits.Load(pod.Labels[deployment.TenantLabel]); ok {
		edit.(func(*corev1.PodSpec))(&pod.Spec)
	}
	spec, err := json.Marshal(pod.Spec)
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
		Patch: fmt.Appendf(nil, `[{"op":"replace","path":"/spec","value":%s}]`, spec),
	}
	return err
}

func (s *Stack) roleOf(namespace, serviceAccount string) string {
	for _, a := range s.associations {
		if a.Namespace == namespace && a.ServiceAccount == serviceAccount {
			return a.RoleArn
		}
	}
	return ""
}

// podCredentials has the API server say whose token it is, and starts a session tagged with that pod's uid.
func (s *Stack) podCredentials(r *http.Request, out *containerCredentials) error {
	review, err := s.Kube.AuthenticationV1().TokenReviews().Create(r.Context(), &authenticationv1.TokenReview{
		Spec: authenticationv1.TokenReviewSpec{Token: r.Header.Get("Authorization"), Audiences: []string{identityAudience}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	name := review.Status.User.Extra["authentication.kubernetes.io/pod-name"]
	if len(name) != 1 {
		return errors.New("the token is not a pod's: " + review.Status.Error)
	}
	pod, err := s.Kube.CoreV1().Pods(s.Namespace).Get(r.Context(), name[0], metav1.GetOptions{})
	if err != nil {
		return err
	}
	p, err := s.Assume(r.Context(), s.roleOf(pod.Namespace, pod.Spec.ServiceAccountName), map[string]string{
		"kubernetes-pod-uid": string(pod.UID), "kubernetes-namespace": pod.Namespace, "kubernetes-service-account": pod.Spec.ServiceAccountName,
	})
	if err != nil {
		return err
	}
	p.Pod, p.Tenant = pod.Name, run.Tenant(pod.Labels[deployment.TenantLabel])
	c := p.Credentials
	*out = containerCredentials{c.AccessKeyID, c.SecretAccessKey, c.SessionToken, metav1.NewTime(c.Expires)}
	return nil
}

type containerCredentials struct {
	AccessKeyID            string `json:"AccessKeyId"`
	SecretAccessKey, Token string
	Expiration             metav1.Time
}

// amend serves a JSON document that comes back changed. A GET starts from an empty one.
func amend[T any](change func(*http.Request, *T) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var document T
		var err error
		if r.Method != http.MethodGet {
			err = json.NewDecoder(r.Body).Decode(&document)
		}
		if err == nil {
			err = change(r, &document)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(document)
	}
}
