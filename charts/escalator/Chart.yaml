apiVersion: v2
name: escalator
description: Atlassian's escalator as the ScalerBinding operator runs it. Edit the bindings and their profile, not this release.
type: application
version: 0.1.0
