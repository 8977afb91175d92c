# What `stowage autoscale --provider node-objects --act` needs. It is for test clusters only.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stowage-node-objects
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [create, delete]
- apiGroups: [storage.k8s.io]
  resources: [csinodes]
  verbs: [get, create, delete]
- apiGroups: [resource.k8s.io]
  resources: [resourceslices]
  verbs: [get, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: stowage-node-objects
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stowage-node-objects}
subjects:
- {kind: ServiceAccount, name: stowage, namespace: stowage}
