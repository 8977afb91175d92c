# What `stowage autoscale --provider cluster-api` needs to report, and `stowage dump` to save these kinds.
# Apply it to the cluster that holds the Machines. With --machine-namespace, a RoleBinding in that namespace will do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-machines-read
rules:
- apiGroups: [cluster.x-k8s.io, machine.openshift.io]
  resources: [machinedeployments, machinesets, machinepools, machines]
  verbs: [list]
# The size of a group that has no node yet. Add your provider's kind. A wildcard would also cover its identities.
- apiGroups: [infrastructure.cluster.x-k8s.io]
  resources:
  - awsmachinetemplates
  - awsmachinepools
  - azuremachinetemplates
  - azuremachinepools
  - dockermachinetemplates
  - gcpmachinetemplates
  - hcloudmachinetemplates
  - metal3machinetemplates
  - openstackmachinetemplates
  - vspheremachinetemplates
  verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-machines-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-machines-read}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
