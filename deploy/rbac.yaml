# All that `stowage autoscale` needs to report, and `stowage dump` to save a cluster.
apiVersion: v1
kind: Namespace
metadata:
  name: stowage
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stowage
  namespace: stowage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-read
rules:
- apiGroups: [""]
  resources: [namespaces, nodes, pods, services, limitranges, resourcequotas, replicationcontrollers, persistentvolumes, persistentvolumeclaims]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets, daemonsets]
  verbs: [list, watch]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [list, watch]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [list, watch]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list, watch]
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  verbs: [list, watch]
- apiGroups: [node.k8s.io]
  resources: [runtimeclasses]
  verbs: [list, watch]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses, csinodes, csidrivers, csistoragecapacities, volumeattachments]
  verbs: [list, watch]
- apiGroups: [resource.k8s.io]
  resources: [deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates, devicetaintrules]
  verbs: [list, watch]
# The rest are add-ons. A rule for one that the cluster lacks does nothing.
- apiGroups: [metrics.k8s.io]
  resources: [pods]
  verbs: [list]
- apiGroups: [karpenter.sh]
  resources: [nodepools, nodeclaims, nodeoverlays]
  verbs: [list, watch]
- apiGroups: [karpenter.k8s.aws]
  resources: [ec2nodeclasses]
  verbs: [list, watch]
- apiGroups: [keda.sh]
  resources: [scaledobjects]
  verbs: [list, watch]
- apiGroups: [argoproj.io]
  resources: [rollouts]
  verbs: [list, watch]
- apiGroups: [apps.kruise.io]
  resources: [clonesets, statefulsets, daemonsets]
  verbs: [list, watch]
- apiGroups: [apps.openshift.io]
  resources: [deploymentconfigs]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-read}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
