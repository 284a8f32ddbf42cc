//go:build e2e

// Package e2e installs both packages on real Crossplane and uses them as a platform's teams would.
package e2e

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/crossplane"
)

// A platform is one cluster, which each step leaves to the next.
type platform struct {
	// life is the whole test, for servers that must outlast the step that starts them.
	life             *testing.T
	kube             *testenv.Kubernetes
	pulsar           *testenv.Pulsar
	core             *crossplane.Core
	provider         *testenv.Provider
	deletedNamespace string
}

func TestPlatform(t *testing.T) {
	p := &platform{life: t, kube: testenv.StartKubernetes(t)}
	p.core = crossplane.Start(t, p.kube)
	p.core.Publish(t, testenv.Path(t), firstVersion)
	p.pulsar = testenv.StartPulsar(t, p.brokerOfTheGuide(t))

	p.installProvider(t)
	// Many clusters have the function already, under a name that the Configuration cannot know.
	public := p.core.InstallPublicFunction(t)
	p.core.InstallConfiguration(t, firstVersion)
	p.waitForKinds(t, "grants", "namespaces", "sinks", "subscriptions", "topics")
	public.WaitFor("RevisionHealthy=True")
	p.core.Activate(t, "tenants")
	p.waitForKinds(t, "grants", "namespaces", "sinks", "subscriptions", "tenants", "topics")
	// Started last, the garbage collector knows every kind from the outset.
	p.kube.StartControllers(t)

	t.Run("Teams", func(t *testing.T) {
		for name, story := range map[string]func(*testing.T){
			"ApplicationsConnectWithTheSecretAndTheirRole": p.applicationsConnect,
			"EditsReachTheBroker":                          p.editsReachTheBroker,
			"EditedStreamWaitsForItsParts":                 p.editWaitsForParts,
			"HoldsAreShownAndReleased":                     p.holdsAreShownAndReleased,
			"NobodyGetsATopicThatIsNotTheirs":              p.nobodyGetsAnothersTopic,
			"BadInputIsRefusedAtApply":                     p.badInputIsRefused,
			"DeletedStreamWaitsForItsConsumers":            func(t *testing.T) { p.deletionWaits(t, "EventStream", "foreground") },
			"StreamDeletedInBackgroundStillDrains":         func(t *testing.T) { p.deletionWaits(t, "EventStream", "background") },
			"DeletedClaimWaitsForItsConsumers":             func(t *testing.T) { p.deletionWaits(t, "EventStreamClaim", "background") },
			"DeletedTeamSpaceKeepsItsRolesUntilEmpty":      p.teamSpaceWaits,
			"ArchiveGetsEverySettingOfTheS3Sink":           p.archiveGetsItsSettings,
			"ArchiveSaysWhyAStreamDoesNotSuit":             p.archiveSaysWhy,
			"RemovedConsumersAreFinishedFromTheStream":     p.removedConsumersAreFinished,
			"ArchivesAndGuestsAreFinishedFromTheStream":    p.othersSubscriptionsAreFinished,
			"PoisonReachesTheDeadLetterTopic":              p.poisonReachesTheDeadLetterTopic,
			"ClosingANameShutsOutNoOtherStream":            p.closingANameShutsOutNoOtherStream,
			"ConfigsAreInheritedAndNeverChangeCluster":     p.configsAreInheritedAndChanged,
			"TeamSpaceGuardTakesWhatIsLeft":                p.teamSpaceGuardTakesWhatIsLeft,
			"TwoTeamsFollowTheGuideAndCannotEscape":        p.twoTeams,
			"NothingMovesAtRest":                           p.nothingMovesAtRest,
			"HealthChecksJudgeComposites":                  p.healthOfComposites,
			"HealthChecksJudgePackages":                    p.healthOfPackages,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				story(t)
			})
		}
	})
	t.Run("StandbyTakesOverFromTheLeader", p.standbyTakesOver)
	t.Run("ProviderNeverLackedARight", p.providerLackedNoRight)
	t.Run("Arm64ImageConvergesATopic", p.arm64Converges)
}
