# What `stowage autoscale --provider cluster-api --act` needs besides rbac-cluster-api.yaml, in the cluster that holds the Machines.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-machines-scale
rules:
- apiGroups: [cluster.x-k8s.io, machine.openshift.io]
  resources: [machinedeployments/scale, machinesets/scale, machinepools/scale]
  verbs: [get, update]
# To mark the Machine that is to go.
- apiGroups: [cluster.x-k8s.io, machine.openshift.io]
  resources: [machines]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-machines-scale
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-machines-scale}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
