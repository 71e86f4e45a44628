/** The names that each role's column goes by, likeliest first, without case or punctuation. */
export const NAMES = {
  question:
    'userturn question questions questiontext questionstem query prompt problem input inputs instruction q sentence ' +
    'text goal ctx frage pregunta',
  answers:
    'answers answer correctanswers correctanswer goldanswers goldanswer acceptedanswers acceptedanswer possibleanswers ' +
    'answerstext answertext answervalue expectedanswer rightanswer answerkey answeridx answerindex correctoption ' +
    'correctchoice targetscoreslabels mc1targetslabels multiplechoicescores ideal finalanswer finaldecision groundtruth gold expected ' +
    'target targets reference references assistantturn solution label output outputs completion response correct cop a ' +
    'antwort réponse respuesta',
  choices:
    'choices options choicestext optionstext answerchoices answeroptions endings candidates alternatives ' +
    'targetscoreschoices mc1targetschoices multiplechoicetargets',
  context:
    'context contexts contextcontexts passage florespassage paragraph document story evidence article earlierturns',
  wrongAnswers: 'wronganswers wronganswer incorrectanswers incorrectanswer distractors distractor',
  spans: 'spans span questionspan keywords',
  group: 'group groupid base',
  type: 'type questiontype category kind sheetname',
  length:
    'length len depth hops steps lengthtokens lengthintokens contextlength inputlength sequencelength seqlen numhops nhops länge longueur longitud',
};

export type Role = keyof typeof NAMES;
export const ROLES = Object.keys(NAMES) as Role[];

/** Each column's role, or '' for none. The columns of one role are joined. */
export type Mapping = (Role | '')[];
