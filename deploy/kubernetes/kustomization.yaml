apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [redis.yaml, bots.yaml, engine.yaml]
images:
  # Name the image that you built from deploy/Dockerfile and pushed.
  - name: landlord-war
    newName: registry.example.com/landlord-war
    newTag: 0.3.0
